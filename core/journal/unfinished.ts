import { isDeepStrictEqual } from 'node:util';
import { findStoppedOperation } from '../git/commands/stopped-operation';
import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { closeTransaction } from './close';
import { type Entry, isInThisWorktree, isOpen, listActiveEntries, readSnapshot } from './entries';
import { findOwnMoves } from './own-moves';
import { requireNothingInProgress } from './preconditions';
import { readRepositoryState } from './repository-state';
import { giveWorkBack } from './set-aside';
import { isStillStopped } from './stop';
import { reopenTransaction, type Transaction } from './transaction';

/** Closes a paused plan whose operation the user finished or aborted in a terminal. It does not push. */
export async function closeEndedOutside(transaction: Transaction): Promise<void> {
  const state = await readRepositoryState(transaction.repository);
  if (transaction.entry.setAsideCount) requireNothingInProgress(state);
  const { head } = await findOwnMoves(transaction, state);
  await giveWorkBack(transaction);
  if (isDeepStrictEqual(head.from, head.to)) await closeTransaction(transaction, 'aborted');
  else
    await closeTransaction(
      transaction,
      'done',
      transaction.entry.pushMode === 'afterwards' ? { pushState: 'unconfirmed' } : {},
    );
}

/** Whether a paused plan was ended in a terminal and has no work set aside, so that closing it writes no file. */
export async function hasEndedOutside(repository: Repository, entry: Entry): Promise<boolean> {
  if (entry.state !== 'paused' || entry.setAsideCount || !isInThisWorktree(repository, entry)) return false;
  return (
    !(await isStillStopped(repository, entry, await findStoppedOperation(repository))) &&
    readSnapshot(repository, entry.id) !== null
  );
}

/** Returns this working tree's paused or interrupted entry, after closing any that were ended in a terminal. */
export async function findUnfinished(lock: WriteLock): Promise<Entry | undefined> {
  const { repository } = lock;
  for (const entry of listActiveEntries(repository).filter(
    (each) => isOpen(each) && isInThisWorktree(repository, each),
  )) {
    if (!(await hasEndedOutside(repository, entry))) return entry;
    await closeEndedOutside(reopenTransaction(lock, entry));
  }
  return undefined;
}

export function unfinishedRefusal({ state, summary }: Entry): Refusal {
  return state === 'paused'
    ? new Refusal('busy', msg`Another plan is paused: ${summary}`, msg`Continue or abort it first.`)
    : new Refusal(
        'busy',
        msg`An earlier operation was interrupted: ${summary}`,
        msg`Finish it or go back first, in the window or with "gitmanager recover".`,
      );
}
