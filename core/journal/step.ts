import type { WriteLock } from '../git/lock';
import { begin } from './begin';
import { close } from './close';
import type { Intent, Transaction } from './transaction';

/**
 * Runs a write that cannot be taken back, such as skipping a commit of a rebase. The files that it overwrites can
 * still be taken out of its entry, whether it succeeds or fails.
 */
export async function asStep<T>(
  lock: WriteLock,
  intent: Intent,
  work: (transaction: Transaction) => Promise<T>,
): Promise<T> {
  const transaction = await begin(lock, { ...intent, kind: 'step' });
  const outcome = work(transaction);
  await Promise.allSettled([outcome]);
  await close(transaction, 'done');
  return outcome;
}
