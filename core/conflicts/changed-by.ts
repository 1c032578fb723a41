import { listCommits } from '../git/commands/log';
import { findCommit } from '../git/commands/rev-parse';
import { findStoppedOperation } from '../git/commands/stopped-operation';
import type { Repository } from '../git/repository';
import { readText } from '../git/run';
import type { ChangedLines, SideName } from '../schemas/conflict';
import type { Commit } from '../schemas/git';
import { findRenames } from './renames';
import { readOnto, readSides } from './stop';

/** Git traces lines that exist, so a gap is traced by the lines on either side of it. */
async function rangeOption(
  repository: Repository,
  tip: string,
  path: string,
  { startLine, count }: ChangedLines,
) {
  const text = await readText(repository, ['cat-file', 'blob', `${tip}:${path}`]);
  const total = text.replace(/\n$/, '').split('\n').length;
  const [first, last] =
    count > 0 ? [startLine, startLine + count - 1] : [Math.max(1, startLine - 1), startLine];
  return text === '' ? [] : [`-L${Math.min(first, total)},${Math.min(last, total)}:${path}`, '--no-patch'];
}

/**
 * Finds the latest commit of one side that changed these lines of a conflicted file, or the file if there are no `lines`.
 * Returns `null` if there is none, as for uncommitted work.
 */
export async function findChangingCommit(
  repository: Repository,
  { path, side, lines }: { path: string; side: SideName; lines?: ChangedLines | undefined },
  signal?: AbortSignal,
): Promise<Commit | null> {
  const operation = await findStoppedOperation(repository);
  const sides = await readSides(repository, operation);
  const [tip, other] = [sides[side].commit?.id, sides[side === 'ours' ? 'theirs' : 'ours'].commit?.id];
  if (!tip) return null;
  const isOneCommit = side === 'theirs' && !(await findCommit(repository, 'MERGE_HEAD'));
  if (isOneCommit) return (await listCommits(repository, ['-1', tip], { signal }))[0] ?? null;

  const renames = await findRenames(repository, path);
  const name = renames.find((rename) => rename.side === side)?.to ?? renames[0]?.from ?? path;
  const range = lines ? await rangeOption(repository, tip, name, lines) : [];
  const commits = await listCommits(repository, [...range, '-20', tip, ...(other ? [`^${other}`] : [])], {
    signal,
    paths: range.length > 0 ? [] : [name],
  });
  // The commits that a rebase has replayed are the user's own, and touch these lines only to resolve earlier conflicts.
  const onto = operation === 'rebase' && side === 'ours' ? await readOnto(repository) : undefined;
  const replayed = onto
    ? await readText(repository, ['rev-list', tip, `^${onto}`], { signal, paths: [] })
    : '';
  const own = commits.filter(({ id }) => !replayed.includes(id));
  return own.find(({ parents }) => parents.length < 2) ?? own[0] ?? commits[0] ?? null;
}
