import { tryWithWriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { isInThisWorktree, isRunning, listActiveEntries } from '../journal/entries';
import { findUncommittedFiles, findWrittenByOthers } from '../journal/newer-work';
import { findOwnMoves } from '../journal/own-moves';
import { openJournal } from '../journal/refresh';
import { readRepositoryState } from '../journal/repository-state';
import { reopenTransaction, type Transaction } from '../journal/transaction';
import { recoverEntry } from '../plans/recovery';
import { readSettings } from '../settings/settings';

/** Checks whether the user has committed, or written to one of the edit's files, since the crash. */
async function hasNewerWork(transaction: Transaction): Promise<boolean> {
  const { repository, snapshot } = transaction;
  const state = await readRepositoryState(repository);
  const uncommitted = await findUncommittedFiles(repository, state, snapshot.files.keys());
  if ((await findWrittenByOthers(transaction, state, uncommitted)).length > 0) return true;
  return !(await findOwnMoves(transaction, state)).isHeadOwn;
}

/**
 * Rolls back an edit whose process died while applying it. This happens without asking, so it requires that
 * edits are enabled and that the user has done nothing since. Otherwise the edit stays interrupted, like any
 * other plan.
 */
export async function recoverEdits(repository: Repository): Promise<void> {
  if (!readSettings(repository)['edits.enabled']) return;
  await openJournal(repository);
  const unfinished = () =>
    listActiveEntries(repository).filter(
      (entry) => entry.allOrNothing && isRunning(entry) && isInThisWorktree(repository, entry),
    );
  if (unfinished().length === 0 || repository.untrusted.some(({ runsOn }) => runsOn === 'read')) return;
  await tryWithWriteLock(repository, async (lock) => {
    for (const entry of unfinished()) {
      if (!(await hasNewerWork(reopenTransaction(lock, entry))))
        await recoverEntry(lock, entry, 'go-back', {});
    }
  });
}
