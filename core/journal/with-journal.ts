import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { folderOfWorktree } from '../git/commands/branches-in-use';
import { type LockOptions, type WriteLock, withWriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { releaseRules } from '../settings/held-rules';
import { close, record } from './close';
import {
  activeEntries,
  type Entry,
  isHere,
  isOpen,
  isPushing,
  isUnderWay,
  readSnapshot,
  writeEntry,
} from './entries';
import { migrate } from './migrate';
import { emptyState } from './state';
import { reopen } from './transaction';

/** Its working tree has been removed, or deleted so that Git would prune it. */
export function hasLostWorktree(repository: Repository, entry: Entry): boolean {
  if (!isOpen(entry) || entry.worktreeKey === '' || isHere(repository, entry)) return false;
  const gitDir = join(repository.commonDir, entry.worktreeKey);
  if (!existsSync(gitDir)) return true;
  return (
    !existsSync(join(gitDir, 'locked')) && !existsSync(join(folderOfWorktree(repository, gitDir), '.git'))
  );
}

/**
 * Ends the entries that nobody can take further. Under the lock, one that is under way has lost its process.
 * A small write is recorded as far as it came, unless `alsoSmall` leaves it for a person to recover.
 */
export async function endLeftovers(lock: WriteLock, { alsoSmall = true } = {}): Promise<void> {
  const { repository } = lock;
  for (const entry of activeEntries(repository)) {
    const snapshot = readSnapshot(repository, entry.id);
    const isSmall = alsoSmall && ['action', 'step'].includes(entry.kind) && !entry.allOrNothing;
    if (isPushing(entry)) writeEntry(repository, { ...entry, push: 'unconfirmed' });
    else if (hasLostWorktree(repository, entry)) {
      const ended = { ...entry, state: 'failed', undoable: false, lostWorktree: true, setAside: 0 } as const;
      await record(repository, ended, {
        before: emptyState(),
        after: emptyState(),
        kept: snapshot?.files ?? new Map(),
      });
    } else if (snapshot && isSmall && isUnderWay(entry) && isHere(repository, entry))
      await close(reopen(lock, entry), 'done');
  }
}

/** Holds the write lock, with the journal in order, for work that has to look before it starts a transaction. */
export function withJournal<T>(
  repository: Repository,
  work: (lock: WriteLock) => Promise<T>,
  { alsoSmall = true, ...options }: LockOptions & { alsoSmall?: boolean } = {},
): Promise<T> {
  return withWriteLock(
    repository,
    async (lock) => {
      await migrate(lock);
      await endLeftovers(lock, { alsoSmall });
      return work(lock).finally(() => releaseRules(repository));
    },
    options,
  );
}
