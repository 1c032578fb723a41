import { type Edits, listRecentEdits, readWorkingEdits } from '../../git/commands/recent-edits';
import { findCommit } from '../../git/commands/rev-parse';
import type { Hunk } from '../../git/formats/patch';
import type { Repository } from '../../git/repository';

const commitsRead = 300;

interface Span {
  path: string;
  startLine: number;
  endLine: number;
}

/** Reading the history takes a second or two, and it stays the same until the next commit. */
let known: { key: string; history: Edits[] } | undefined;

/** Where a line stood before some hunks. A line that they wrote goes to one edge of what it replaced. */
function lineBefore(hunks: readonly Hunk[], line: number, edge: 'first' | 'last'): number {
  let shift = 0;
  for (const { oldStart, oldLines, newStart, newLines } of hunks) {
    if (line < newStart + (newLines === 0 ? 1 : 0)) break;
    if (line < newStart + newLines) {
      const first = oldLines === 0 ? oldStart + 1 : oldStart;
      return edge === 'first' ? first : first + oldLines - 1;
    }
    shift += oldLines - newLines;
  }
  return line + shift;
}

/** `null` if these edits wrote all of it. */
function spanBefore(span: Span, edits: Edits): Span | null {
  const edit = edits.get(span.path);
  if (!edit) return span;
  const startLine = lineBefore(edit.hunks, span.startLine, 'first');
  const endLine = lineBefore(edit.hunks, span.endLine, 'last');
  return edit.oldPath && startLine <= endLine ? { path: edit.oldPath, startLine, endLine } : null;
}

function touches({ newStart, newLines }: Hunk, { startLine, endLine }: Span): boolean {
  return newLines === 0
    ? newStart >= startLine && newStart < endLine
    : newStart <= endLine && newStart + newLines > startLine;
}

/** Counts the recent commits that changed some lines of the working tree, following them as they move. */
export async function churnCounter(repository: Repository, signal?: AbortSignal) {
  const head = await findCommit(repository, 'HEAD', signal);
  if (!head) return () => 0;
  const key = `${repository.id} ${head}`;
  const history =
    known?.key === key ? known.history : await listRecentEdits(repository, head, commitsRead, signal);
  known = { key, history };
  const uncommitted = await readWorkingEdits(repository, head, signal);

  return (lines: Span): number => {
    let span = spanBefore(lines, uncommitted);
    let changes = 0;
    for (const edits of history) {
      const now = span;
      if (!now) break;
      if (edits.get(now.path)?.hunks.some((hunk) => touches(hunk, now))) changes++;
      span = spanBefore(now, edits);
    }
    return changes;
  };
}
