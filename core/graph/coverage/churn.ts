import { type CommitEdits, listRecentEdits, readWorkingEdits } from '../../git/commands/recent-edits';
import { findCommit } from '../../git/commands/rev-parse';
import type { Hunk } from '../../git/formats/patch';
import type { Repository } from '../../git/repository';

const commitsRead = 300;

interface FileLines {
  path: string;
  startLine: number;
  endLine: number;
}

/** The recent history, cached by repository and HEAD, because reading it takes a second or two. */
let cachedHistory: { key: string; history: CommitEdits[] } | undefined;

/**
 * Maps a line number to where the line was before these hunks. A line that a hunk wrote maps to the first or
 * last line that the hunk replaced.
 */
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

/** Maps a range of lines to where it was before these edits. Returns `null` if the edits added all of it. */
function linesBefore(span: FileLines, edits: CommitEdits): FileLines | null {
  const edit = edits.get(span.path);
  if (!edit) return span;
  const startLine = lineBefore(edit.hunks, span.startLine, 'first');
  const endLine = lineBefore(edit.hunks, span.endLine, 'last');
  return edit.oldPath && startLine <= endLine ? { path: edit.oldPath, startLine, endLine } : null;
}

function touches({ newStart, newLines }: Hunk, { startLine, endLine }: FileLines): boolean {
  return newLines === 0
    ? newStart >= startLine && newStart < endLine
    : newStart <= endLine && newStart + newLines > startLine;
}

/**
 * Returns a function that counts the recent commits that changed a range of lines in the working tree. It
 * follows the range as it moves through history.
 */
export async function churnCounter(repository: Repository, signal?: AbortSignal) {
  const head = await findCommit(repository, 'HEAD', signal);
  if (!head) return () => 0;
  const key = `${repository.id} ${head}`;
  const history =
    cachedHistory?.key === key
      ? cachedHistory.history
      : await listRecentEdits(repository, head, commitsRead, signal);
  cachedHistory = { key, history };
  const uncommitted = await readWorkingEdits(repository, head, signal);

  return (lines: FileLines): number => {
    let span = linesBefore(lines, uncommitted);
    let changes = 0;
    for (const edits of history) {
      const now = span;
      if (!now) break;
      if (edits.get(now.path)?.hunks.some((hunk) => touches(hunk, now))) changes++;
      span = linesBefore(now, edits);
    }
    return changes;
  };
}
