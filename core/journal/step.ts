import type { WriteLock } from '../git/lock';
import { beginTransaction, readStateBeforeRun } from './begin';
import { closeTransaction } from './close';
import type { Intent, Transaction } from './transaction';

/**
 * Runs a write that cannot be undone, such as skipping a commit of a rebase, as an entry of kind `step`. The files
 * that it overwrites can be taken out of that entry, whether it succeeds or fails.
 */
export async function runAsStep<T>(
  lock: WriteLock,
  intent: Intent,
  work: (transaction: Transaction) => Promise<T>,
): Promise<T> {
  const step: Intent = { ...intent, kind: 'step' };
  const transaction = await beginTransaction(lock, step, await readStateBeforeRun(lock, step));
  const outcome = work(transaction);
  await Promise.allSettled([outcome]);
  await closeTransaction(transaction, 'done');
  return outcome;
}
