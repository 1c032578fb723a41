import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { closeTransaction } from '../journal/close';
import {
  type Entry,
  findEntry,
  isInThisWorktree,
  isRunning,
  listActiveEntries,
  readEntry,
} from '../journal/entries';
import { clearDeadLocks } from '../journal/git-locks';
import { refreshJournal } from '../journal/refresh';
import { rollBack } from '../journal/roll-back';
import { pauseOrClose } from '../journal/transact';
import { reopenTransaction, type Transaction } from '../journal/transaction';
import { undoEntries } from '../journal/undo';
import { closeAbandonedEntries, withJournal } from '../journal/with-journal';
import type { InterruptedRun } from '../schemas/journal';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { runPlan } from './approve';
import { finishPlan } from './finish';
import { declarationOf } from './operations/table';
import type { RunOptions } from './rehearsal';
import { readStoredPlan } from './stored-plan';

export type Recovery = 'finish' | 'go-back';

/** Lists the writes in this working tree whose process died. */
export async function listInterrupted(repository: Repository): Promise<InterruptedRun[]> {
  const interrupted = await refreshJournal(repository);
  return listActiveEntries(repository)
    .filter(
      (entry) => interrupted.has(entry.id) && entry.kind !== 'step' && isInThisWorktree(repository, entry),
    )
    .map(({ id, plan, summary, createdAt }) => ({ entry: id, plan, summary, createdAt }));
}

/** Lets a plan's operation complete an interrupted run in its own way, and returns whether it did. */
async function finishInPlace(transaction: Transaction, options: RunOptions): Promise<boolean> {
  const { repository, entry } = transaction;
  if (!entry.plan) return false;
  const { operation } = readStoredPlan(repository, entry.plan);
  return declarationOf(operation).finishInterrupted?.(transaction, operation, options) ?? false;
}

/**
 * Finishes an interrupted entry, or rolls it back. It is not known how far Git had come, so finishing usually rolls
 * back to the snapshot and runs the whole write again.
 */
export async function recoverEntry(
  lock: WriteLock,
  entry: Entry,
  choice: Recovery,
  options: RunOptions,
): Promise<void> {
  const { repository } = lock;
  if (entry.allOrNothing && choice === 'finish') {
    throw new Refusal(
      'not_allowed',
      msg`An edit that was interrupted cannot be finished, since its checks no longer hold.`,
      msg`Go back, which keeps your newer work in the journal, and then start it again.`,
    );
  }
  const transaction = reopenTransaction(lock, entry);
  await clearDeadLocks(transaction);
  if (entry.kind !== 'action') await closeAbandonedEntries(lock);
  if (choice === 'go-back') await rollBack(transaction, 'aborted');
  else if (entry.state === 'giving-back') {
    await pauseOrClose(transaction);
    await finishPlan(lock, entry.id, options);
  } else if ((await finishInPlace(transaction, options)) || (!entry.plan && entry.undoes.length === 0)) {
    await closeTransaction(transaction, 'done');
  } else if ((await rollBack(transaction, 'aborted')).state === 'aborted') {
    if (entry.plan) await runPlan(lock, readStoredPlan(repository, entry.plan), options);
    else await undoEntries(lock, entry);
  }
}

/**
 * Recovers an interrupted entry. Its change stays in effect, even when going back, if commits were made on top of
 * it.
 */
export function recover(
  repository: Repository,
  id: string,
  choice: Recovery,
  options: RunOptions = {},
): Promise<{ isInEffect: boolean }> {
  return withJournal(
    repository,
    async (lock) => {
      const entry = findEntry(repository, id);
      if (isRunning(entry) && isInThisWorktree(repository, entry)) {
        await recoverEntry(lock, entry, choice, options);
        return { isInEffect: choice === 'finish' || readEntry(repository, entry.id)?.state === 'done' };
      }
      throw new Refusal(
        'invalid_state',
        msg`Entry ${id} was not interrupted in this working tree.`,
        msg`Look in the journal for its state.`,
      );
    },
    { ...options, includeActions: false },
  );
}
