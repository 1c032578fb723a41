import { isDeepStrictEqual } from 'node:util';
import { findStoppedOperation } from '../git/commands/stopped-operation';
import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { readCheckpoint } from './checkpoint';
import { close } from './close';
import { activeEntries, type Entry, isHere, isOpen, readSnapshot } from './entries';
import { findOwnMoves } from './own-moves';
import { requireSettled } from './preconditions';
import { giveWorkBack } from './set-aside';
import { isStillStopped } from './stop';
import { reopen, type Transaction } from './transaction';

/** Ends a paused plan whose operation the user finished or aborted in a terminal. It does not push. */
export async function finishEnded(transaction: Transaction): Promise<void> {
  const now = await readCheckpoint(transaction.repository);
  if (transaction.entry.setAside) requireSettled(now);
  const { head } = await findOwnMoves(transaction, now);
  await giveWorkBack(transaction);
  if (isDeepStrictEqual(head.from, head.to)) await close(transaction, 'aborted');
  else
    await close(
      transaction,
      'done',
      transaction.entry.pushes === 'afterwards' ? { push: 'unconfirmed' } : {},
    );
}

/** Such a plan holds no work, so recording its end changes nothing in the working tree. */
export async function hasEndedOutside(repository: Repository, entry: Entry): Promise<boolean> {
  if (entry.state !== 'paused' || entry.setAside || !isHere(repository, entry)) return false;
  return (
    !(await isStillStopped(repository, entry, await findStoppedOperation(repository))) &&
    readSnapshot(repository, entry.id) !== null
  );
}

/** The plan or undo in this working tree that is paused or was interrupted, once all that can be ended is. */
export async function findUnfinished(lock: WriteLock): Promise<Entry | undefined> {
  const { repository } = lock;
  for (const entry of activeEntries(repository).filter((each) => isOpen(each) && isHere(repository, each))) {
    if (!(await hasEndedOutside(repository, entry))) return entry;
    await finishEnded(reopen(lock, entry));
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
