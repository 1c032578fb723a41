import {
  type CommitEdits,
  type DatedCommit,
  listEdits,
  listFirstParents,
  readWorkingEdits,
} from '../../git/commands/recent-edits';
import { findCommit } from '../../git/commands/rev-parse';
import type { Hunk } from '../../git/formats/patch';
import type { Repository } from '../../git/repository';
import type { Period } from '../../schemas/graph';
import { IndexStore } from '../index/store';
import { fileTypeOf } from '../parse/file-type';
import { commitsInPeriod, isSweeping, periodOf } from '../survey/period';

export const maxCommits = 1000;

interface FileLines {
  path: string;
  startLine: number;
  endLine: number;
}

type StoredEdits = [commit: string, edits: Parameters<CommitEdits['set']>[]][];

/** Reads what each commit did to source files. That is stored, so Git is asked only about new commits. */
async function readHistory(repository: Repository, commits: readonly DatedCommit[], signal?: AbortSignal) {
  const store = new IndexStore(repository);
  const key = `edits ${repository.root}`;
  // The edits of a shallow clone's oldest commit change when its parent is fetched.
  const keyOf = ({ id, parent = '' }: DatedCommit) => `${id} ${parent}`;
  const known = new Map(store.readJson<StoredEdits>(key));
  const missing = commits.filter((commit) => !known.has(keyOf(commit)));
  const read = await listEdits(repository, missing, signal);
  for (const [at, commit] of missing.slice(0, read.length).entries())
    known.set(
      keyOf(commit),
      [...(read[at] ?? [])].filter(([path]) => fileTypeOf(path)),
    );
  if (read.length > 0) store.writeJson(key, [...known].slice(-2 * maxCommits));
  const firstUnread = commits.findIndex((commit) => !known.has(keyOf(commit)));
  return commits
    .slice(0, firstUnread < 0 ? undefined : firstUnread)
    .map((commit): CommitEdits => new Map(known.get(keyOf(commit))));
}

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

export interface Churn {
  period: Period;
  /** The period is shorter than was asked for, because it has too many commits or the clone lacks their content. */
  isCut: boolean;
  /** Counts the commits of the period that changed a range of lines in the working tree, wherever it was then. */
  changesOf(lines: FileLines): number;
}

/** Reads the first-parent commits of the days up to `HEAD`, so a merge counts as one change. */
export async function readChurn(repository: Repository, days?: number, signal?: AbortSignal): Promise<Churn> {
  const head = await findCommit(repository, 'HEAD', signal);
  if (!head) return { period: null, isCut: false, changesOf: () => 0 };
  const commits = commitsInPeriod(await listFirstParents(repository, head, maxCommits + 1, signal), days);
  const [history, uncommitted] = await Promise.all([
    readHistory(repository, commits.slice(0, maxCommits), signal),
    readWorkingEdits(repository, head, signal),
  ]);
  const byPath = Map.groupBy(
    history.flatMap((edits, age) => Array.from(edits.keys(), (path) => ({ path, age, edits }))),
    ({ path }) => path,
  );
  const nextEdit = (path: string, after: number) => byPath.get(path)?.find(({ age }) => age > after);

  function changesOf(lines: FileLines): number {
    let changes = 0;
    let span = linesBefore(lines, uncommitted);
    for (
      let next = span && nextEdit(span.path, -1);
      span && next;
      next = span && nextEdit(span.path, next.age)
    ) {
      const [now, { edits }] = [span, next];
      if (!isSweeping(edits.size) && edits.get(now.path)?.hunks.some((hunk) => touches(hunk, now))) changes++;
      span = linesBefore(now, edits);
    }
    return changes;
  }
  return {
    period: periodOf(commits.slice(0, history.length)),
    isCut: history.length < commits.length,
    changesOf,
  };
}
