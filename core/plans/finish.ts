import { isDeepStrictEqual } from 'node:util';
import { treeEntries } from '../git/diff-tree';
import type { WriteLock } from '../git/lock';
import { stoppedOperation } from '../git/stopped-operation';
import { type Checkpoint, changedPaths, readCheckpoint } from '../journal/checkpoint';
import { unpackObjects } from '../journal/content';
import { Disk } from '../journal/disk';
import { type Entry, entryFiles, isHere, isOpen, readEntries } from '../journal/entries';
import { requireSettled } from '../journal/preconditions';
import { restore, scopeOfRestoring, withObstaclesRemoved } from '../journal/restore';
import { closeLeftovers, closeRun, journalled, markRun, type Run, reopenRun } from '../journal/run';
import { workToGiveBack } from '../journal/set-aside';
import type { Snapshot, State } from '../journal/state';
import { isStillStopped } from '../journal/stop';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { rehearsePush } from './operations/push';
import type { RunOptions } from './rehearsal';
import { updateStoredPlan } from './stored-plan';

export function holdsWork({ setAside }: Snapshot): boolean {
  return setAside !== null && setAside.work.length + setAside.untracked.length > 0;
}

/** Paths that hold uncommitted work of their own, made while the earlier work was set aside. */
async function newerWork({ repository }: WriteLock, target: State, now: Checkpoint): Promise<string[]> {
  const disk = new Disk(repository.root);
  const changed = new Set(changedPaths(now));
  const present = [...target.files.keys()].filter((path) => disk.file(path));
  const tracked = await treeEntries(repository, now.head.commit, present);
  const untracked = present.filter((path) => !tracked.has(path));
  return [
    ...new Set([
      ...changed.intersection(new Set([...target.index.keys(), ...target.files.keys()])),
      ...untracked,
    ]),
  ];
}

async function giveWorkBack(
  lock: WriteLock,
  run: Run,
  now: Checkpoint,
  wasEndedOutside: boolean,
): Promise<void> {
  await unpackObjects(lock, [run.entry.id]);
  const { conflicts, target: work } = await workToGiveBack(lock.repository, run.snapshot, now);
  const target = await withObstaclesRemoved(lock.repository, work);
  const [newer] = await newerWork(lock, target, now);
  if (newer !== undefined && wasEndedOutside) {
    throw new Refusal(
      'conflict',
      msg`Your earlier uncommitted work cannot be given back, because ${newer} has newer changes.`,
      msg`Commit or discard those, and continue the plan.`,
    );
  }
  if (wasEndedOutside) await markRun(lock, run, 'giving-back');
  const giveBack = () => restore(lock, target, now);
  if (newer === undefined) await giveBack();
  else {
    const summary = msg`Kept while giving work back after: ${run.entry.summary}`;
    await journalled(
      lock,
      { kind: 'step', summary, undoable: false },
      now,
      scopeOfRestoring(target, now),
      giveBack,
    );
  }
  if (conflicts.length > 0)
    await updateStoredPlan(lock.repository, run.entry.plan, { conflictedWork: conflicts });
}

/** The entry is closed first, so the local part stands, and can be undone, whatever becomes of the push. */
async function closeAndPush(lock: WriteLock, run: Run, options: RunOptions): Promise<void> {
  const { repository } = lock;
  const entry = await closeRun(lock, { ...run, entry: { ...run.entry, push: 'under-way' } }, 'done');
  try {
    await (await rehearsePush({ repository, now: await readCheckpoint(repository) }, {})).run(lock, options);
  } catch (error) {
    await updateStoredPlan(repository, entry.plan, { failure: Refusal.from(error).toJSON() });
    await entryFiles.write(repository, entry.id, { ...entry, push: 'unconfirmed' });
    throw error;
  }
  await entryFiles.write(repository, entry.id, { ...entry, push: undefined });
}

/** Takes over when Git returns: pauses the plan if Git has stopped, and otherwise brings it to its end. */
export async function finishRun(lock: WriteLock, run: Run, options: RunOptions): Promise<void> {
  const { repository } = lock;
  if (await isStillStopped(repository, run.entry, await stoppedOperation(repository)))
    return markRun(lock, run, 'paused');
  if (holdsWork(run.snapshot)) {
    await markRun(lock, run, 'giving-back');
    await giveWorkBack(lock, run, await readCheckpoint(repository), false);
  }
  if (run.entry.pushes === 'afterwards') await closeAndPush(lock, run, options);
  else await closeRun(lock, run, 'done');
}

/** Ends a paused plan whose operation the user finished or aborted in a terminal. It does not push. */
export async function finishEndedRun(lock: WriteLock, run: Run): Promise<void> {
  const now = await readCheckpoint(lock.repository);
  if (holdsWork(run.snapshot)) {
    requireSettled(now);
    await giveWorkBack(lock, run, now, true);
  }
  const state = isDeepStrictEqual(now.head, run.snapshot.head) ? 'aborted' : 'done';
  const push = state === 'done' && run.entry.pushes === 'afterwards' ? 'unconfirmed' : undefined;
  await closeRun(lock, { ...run, entry: { ...run.entry, push } }, state);
}

/** Records the end of such a plan if that changes nothing in the working tree. Gives whether it did. */
export async function settle(lock: WriteLock, entry: Entry): Promise<boolean> {
  const { repository } = lock;
  if (
    entry.state !== 'paused' ||
    (await isStillStopped(repository, entry, await stoppedOperation(repository)))
  )
    return false;
  const run = reopenRun(repository, entry);
  if (holdsWork(run.snapshot)) return false;
  await finishEndedRun(lock, run);
  return true;
}

/** The plan or undo in this working tree that is paused or was interrupted, once all that can be ended is. */
export async function findUnfinished(lock: WriteLock): Promise<Entry | undefined> {
  const { repository } = lock;
  await closeLeftovers(lock);
  const entry = readEntries(repository).find(
    (candidate) => isOpen(candidate) && isHere(repository, candidate),
  );
  return entry && !(await settle(lock, entry)) ? entry : undefined;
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
