import { type WriteLock, withWriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { readCheckpoint } from '../journal/checkpoint';
import { type Entry, findEntry, isHere, isUnderWay, readEntries } from '../journal/entries';
import { clearDeadLocks } from '../journal/git-locks';
import { readLiveEntries } from '../journal/liveness';
import { rollBack } from '../journal/roll-back';
import { closeLeftovers, closeRun, type Run, reopenRun } from '../journal/run';
import { undoEntries } from '../journal/undo';
import type { InterruptedRun } from '../schemas/journal';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { runPlan } from './approve';
import { finishRun } from './finish';
import { rehearsePush } from './operations/push';
import { findPushTarget } from './push-target';
import type { RunOptions } from './rehearsal';
import { readStoredPlan } from './stored-plan';

export type Recovery = 'finish' | 'go-back';

/** What was running in this working tree when its process died. */
export async function listInterrupted(repository: Repository): Promise<InterruptedRun[]> {
  const { entries, interrupted } = await readLiveEntries(repository);
  return entries
    .filter((entry) => interrupted.has(entry.id) && entry.kind !== 'step' && isHere(repository, entry))
    .map(({ id, plan, summary, createdAt }) => ({ entry: id, plan, summary, createdAt }));
}

/** If a push had reached the remote, its plan is stale by its own doing, and only the upstream may be left to set. */
async function completePush(
  lock: WriteLock,
  { entry, snapshot }: Run,
  options: RunOptions,
): Promise<boolean> {
  const { repository } = lock;
  const operation = entry.plan ? readStoredPlan(repository, entry.plan).operation : null;
  if (operation?.kind !== 'push') return false;
  const now = await readCheckpoint(repository);
  const pushed = now.refs.get(findPushTarget(now, operation)?.trackingRef ?? '');
  if (pushed !== snapshot.head.commit || pushed !== now.head.commit) return false;
  await (await rehearsePush({ repository, now }, { ...operation, force: false })).run(lock, options);
  return true;
}

/** How far Git had come is unknown, so finishing goes back to the snapshot and runs the whole again. */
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
  const run = reopenRun(repository, entry);
  await clearDeadLocks(repository, run);
  if (entry.kind !== 'action') await closeLeftovers(lock);
  if (choice === 'go-back') await rollBack(lock, run, 'aborted');
  else if (entry.state === 'giving-back') await finishRun(lock, run, options);
  else if (await completePush(lock, run, options)) await closeRun(lock, run, 'done');
  else if (entry.plan) {
    await rollBack(lock, run, 'aborted');
    await runPlan(lock, readStoredPlan(repository, entry.plan), options);
  } else if (entry.undoes.length > 0) {
    await rollBack(lock, run, 'aborted');
    await undoEntries(lock, entry);
  } else await closeRun(lock, run, 'done');
}

export function recover(
  repository: Repository,
  id: string,
  choice: Recovery,
  options: RunOptions = {},
): Promise<void> {
  return withWriteLock(
    repository,
    (lock) => {
      const entry = findEntry(readEntries(repository), id);
      if (isUnderWay(entry) && isHere(repository, entry)) return recoverEntry(lock, entry, choice, options);
      throw new Refusal(
        'invalid_state',
        msg`Entry ${id} was not interrupted in this working tree.`,
        msg`Look in the journal for its state.`,
      );
    },
    options.signal,
  );
}
