import type { WriteLock } from '../git/lock';
import { writeGit } from '../git/run';
import type { Stash } from './stored-state';

function stashesMissingFrom(others: readonly Stash[], stashes: readonly Stash[]): Stash[] {
  return stashes.filter(({ id }) => !others.some((other) => other.id === id));
}

/** Returns the stash list with one change reversed. Stashes made or dropped since then are not affected. */
export function withoutStashChange(
  current: readonly Stash[],
  before: readonly Stash[],
  after: readonly Stash[],
) {
  const oldestFirst = stashesMissingFrom(stashesMissingFrom(before, after), current).reverse();
  for (const stash of stashesMissingFrom(current, stashesMissingFrom(after, before)).reverse()) {
    const older = before.slice(before.indexOf(stash) + 1);
    const position = oldestFirst.findLastIndex(({ id }) => older.some((other) => other.id === id)) + 1;
    oldestFirst.splice(position, 0, stash);
  }
  return oldestFirst.reverse();
}

/**
 * Says which stashes to drop and which to add. A reflog grows only at its top, so all above a difference are
 * redone.
 */
export function stashesToRewrite(current: readonly Stash[], wanted: readonly Stash[]) {
  let shared = 0;
  while (shared < current.length && current.at(-1 - shared)?.id === wanted.at(-1 - shared)?.id) shared++;
  return { off: current.slice(0, current.length - shared), on: wanted.slice(0, wanted.length - shared) };
}

export async function restoreStashes(lock: WriteLock, current: readonly Stash[], wanted: readonly Stash[]) {
  const { off, on } = stashesToRewrite(current, wanted);
  for (const _ of off) await writeGit(lock, ['stash', 'drop', '--quiet'], { withoutHooks: true });
  for (const { id, message, date } of on.toReversed()) {
    await writeGit(lock, ['update-ref', '--create-reflog', '-m', message || 'stash', 'refs/stash', id], {
      env: date ? { GIT_COMMITTER_DATE: `@${date}` } : {},
      withoutHooks: true,
    });
  }
}
