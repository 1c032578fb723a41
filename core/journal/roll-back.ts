import type { WriteLock } from '../git/lock';
import { writeGit } from '../git/run';
import { updateRefs } from '../git/update-ref';
import { msg } from '../schemas/message';
import { type Checkpoint, changedPaths, readCheckpoint } from './checkpoint';
import { unpackObjects } from './content';
import type { Entry } from './entries';
import { rescueLaterCommits } from './rescue';
import { restore, scopeOfRestoring, withObstaclesRemoved } from './restore';
import { closeRun, journalled, markRun, type Run } from './run';
import { changeSince } from './snapshot';

/** `--quit` forgets the operation and touches no file, unlike `--abort`, which resets them all. */
async function forgetOperation(lock: WriteLock, { operation }: Checkpoint): Promise<void> {
  if (operation === 'rebase') {
    await writeGit(lock, ['rebase', '--quit'], { withoutHooks: true });
    await updateRefs(lock, [{ name: 'REBASE_HEAD', to: null }], 'gitmanager: abort', { withoutHooks: true });
  }
  // This clears a merge's and a revert's notes too.
  await writeGit(lock, ['cherry-pick', '--quit'], { withoutHooks: true });
}

/** Puts everything back as a run's snapshot has it. What that overwrites gets a journal entry of its own. */
export async function rollBack(lock: WriteLock, run: Run, state: 'failed' | 'aborted'): Promise<Entry> {
  const { repository } = lock;
  await markRun(lock, run, 'running');
  const now = await readCheckpoint(repository);
  const { before } = await changeSince(repository, run.snapshot, now);
  const target = await withObstaclesRemoved(repository, before);
  if (state === 'aborted') await rescueLaterCommits(lock, run.entry, before, now);
  const putBack = async () => {
    await unpackObjects(lock, [run.entry.id]);
    if (run.entry.pause) await forgetOperation(lock, now);
    await restore(lock, target, now);
  };

  const overwritesNothing = state === 'failed' && !changedPaths(now).some((path) => target.files.has(path));
  if (overwritesNothing) await putBack();
  else {
    const summary = msg`Kept while going back from: ${run.entry.summary}`;
    await journalled(
      lock,
      { kind: 'step', summary, undoable: false },
      now,
      scopeOfRestoring(target, now),
      putBack,
    );
  }
  return closeRun(lock, run, state);
}
