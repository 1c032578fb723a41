import type { WriteLock } from '../git/lock';
import { writeGit } from '../git/run';
import { rewriteStashLog } from './reflogs';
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

async function dropAndAdd(lock: WriteLock, dropped: number, added: readonly Stash[]) {
  for (let left = dropped; left > 0; left--)
    await writeGit(lock, ['stash', 'drop', '--quiet'], { withoutHooks: true });
  for (const { id, message, date } of added.toReversed()) {
    await writeGit(lock, ['update-ref', '--create-reflog', '-m', message || 'stash', 'refs/stash', id], {
      env: date ? { GIT_COMMITTER_DATE: `@${date}` } : {},
      withoutHooks: true,
    });
  }
}

/**
 * Makes the stash list `wanted`. Git can add a stash only at the top, so where the list is a file, what lies below
 * the newest stash that stays is written to that file.
 */
export async function restoreStashes(lock: WriteLock, current: readonly Stash[], wanted: readonly Stash[]) {
  const wantedIds = wanted.map(({ id }) => id);
  const top = current.findIndex(({ id }) => wantedIds.includes(id));
  let stashes = current;
  if (top !== -1) {
    const below = [
      ...current.slice(0, top + 1),
      ...wanted.slice(wantedIds.indexOf(current[top]?.id ?? '') + 1),
    ];
    const differs =
      below.length !== current.length || below.some(({ id }, index) => id !== current[index]?.id);
    if (differs && rewriteStashLog(lock, current, below)) stashes = below;
  }
  const { off, on } = stashesToRewrite(stashes, wanted);
  await dropAndAdd(lock, off.length, on);
}
