import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { folderOfWorktree } from '../git/commands/branches-in-use';
import { type LockOptions, type WriteLock, withWriteLock } from '../git/lock';
import { readLoginPath } from '../git/process/login-path';
import type { Repository } from '../git/repository';
import { releaseRules } from '../settings/retained-rules';
import { closeTransaction, recordChange } from './close';
import {
  type Entry,
  isInThisWorktree,
  isOpen,
  isPushing,
  isRunning,
  listActiveEntries,
  readSnapshot,
  writeEntry,
} from './entries';
import { migrate } from './migrate';
import { emptyState } from './stored-state';
import { reopenTransaction } from './transaction';

/** Whether an open entry's working tree has been removed, or deleted so that Git would prune it. */
export function hasLostWorktree(repository: Repository, entry: Entry): boolean {
  if (!isOpen(entry) || entry.worktreeKey === '' || isInThisWorktree(repository, entry)) return false;
  const gitDir = join(repository.commonDir, entry.worktreeKey);
  if (!existsSync(gitDir)) return true;
  return (
    !existsSync(join(gitDir, 'locked')) && !existsSync(join(folderOfWorktree(repository, gitDir), '.git'))
  );
}

/**
 * Ends the entries that nobody can continue. The caller holds the lock, so a running entry has lost its process. An
 * interrupted action or step is recorded as far as it came, unless `includeActions` is false.
 */
export async function closeAbandonedEntries(lock: WriteLock, { includeActions = true } = {}): Promise<void> {
  const { repository } = lock;
  for (const entry of listActiveEntries(repository)) {
    const snapshot = readSnapshot(repository, entry.id);
    const isClosableAction = includeActions && ['action', 'step'].includes(entry.kind) && !entry.allOrNothing;
    if (isPushing(entry)) writeEntry(repository, { ...entry, pushState: 'unconfirmed' });
    else if (hasLostWorktree(repository, entry)) {
      const ended = {
        ...entry,
        state: 'failed',
        undoable: false,
        lostWorktree: true,
        setAsideCount: 0,
      } as const;
      await recordChange(repository, ended, {
        before: emptyState(),
        after: emptyState(),
        kept: snapshot?.files ?? new Map(),
      });
    } else if (snapshot && isClosableAction && isRunning(entry) && isInThisWorktree(repository, entry))
      await closeTransaction(reopenTransaction(lock, entry), 'done');
  }
}

/**
 * Takes the write lock, brings the journal up to date, and runs `work`. Use it to read under the lock before
 * `transact`.
 */
export function withJournal<T>(
  repository: Repository,
  work: (lock: WriteLock) => Promise<T>,
  { includeActions = true, ...options }: LockOptions & { includeActions?: boolean } = {},
): Promise<T> {
  // The first write waits for the login shell, which can answer while the repository is read.
  void readLoginPath();
  return withWriteLock(
    repository,
    async (lock) => {
      await migrate(lock);
      await closeAbandonedEntries(lock, { includeActions });
      return work(lock).finally(() => releaseRules(repository));
    },
    options,
  );
}
