import { isDeepStrictEqual } from 'node:util';
import { type WriteLock, withWriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { findCommit } from '../git/rev-parse';
import { stoppedOperation } from '../git/stopped-operation';
import type { GitOperation } from '../schemas/git';
import { msg } from '../schemas/message';
import type { Plan, ResumeAction } from '../schemas/plan';
import { Refusal } from '../schemas/refusal';
import { type Entry, isUnderWay, type Pause } from './entries';
import { findUnfinished, finishEndedRun, finishRun } from './finish';
import { commentConfig } from './operations/comments';
import { messageEditor } from './operations/rebase';
import { hardResetWrites } from './operations/reset';
import { getPlan } from './queue';
import { recoverEntry } from './recovery';
import { type RunOptions, requireNoConflicts, runGit } from './rehearsal';
import { rollBack } from './roll-back';
import { journalled, reopenRun } from './run';
import { type Checkpoint, conflictedPaths, readCheckpoint } from './snapshot/checkpoint';
import { Disk } from './snapshot/disk';
import { isStillStopped, rebaseNote, stopName } from './stop';
import { readStoredPlan } from './stored-plan';

function requirePossible(now: Checkpoint, operation: GitOperation, action: ResumeAction): void {
  if (action === 'skip' && operation === 'merge') {
    throw new Refusal('invalid_state', msg`A merge has no step to skip.`, msg`Continue or abort it.`);
  }
  if (action !== 'continue') return;
  requireNoConflicts(now);
  const unstaged = now.unstaged.find((path) => !now.flags.has(path));
  if (operation !== 'rebase' || unstaged === undefined) return;
  throw new Refusal(
    'invalid_state',
    msg`${unstaged} has changes that are not staged.`,
    msg`Stage or discard them, then continue.`,
  );
}

/** Stopping again, at the next conflict, is not a failure. */
async function tellGit(
  lock: WriteLock,
  now: Checkpoint,
  operation: GitOperation,
  action: ResumeAction,
  pause: Pause | undefined,
  options: RunOptions,
) {
  const { repository } = lock;
  const env = { ...options.env, ...(operation === 'rebase' ? { GIT_EDITOR: messageEditor } : {}) };
  const isPick = operation === 'cherry-pick' || operation === 'revert';
  const before = await stopName(repository, operation);
  // Git will not commit a pick that was resolved to nothing; it has to be skipped.
  const isEmpty = isPick && action === 'continue' && now.staged.size === 0 && !before?.endsWith(' null');
  try {
    await runGit(lock, [operation, `--${isEmpty ? 'skip' : action}`], {
      ...options,
      env,
      config: commentConfig(pause),
    });
  } catch (error) {
    const after = await readCheckpoint(repository);
    const hasMovedOn = after.operation !== null && (await stopName(repository, after.operation)) !== before;
    if (!hasMovedOn || options.signal?.aborted || (!isPick && conflictedPaths(after).length === 0))
      throw error;
  }
}

/** Skipping and aborting reset the working tree, so what was done to it during the stop is kept first. */
async function step(
  lock: WriteLock,
  operation: GitOperation,
  action: ResumeAction,
  pause: Pause | undefined,
  options: RunOptions,
) {
  const { repository } = lock;
  const now = await readCheckpoint(repository);
  requirePossible(now, operation, action);
  const work = () => tellGit(lock, now, operation, action, pause, options);
  if (pause && action === 'continue') return work();

  const origin =
    action === 'abort' && (await findCommit(repository, rebaseNote(repository, 'orig-head') ?? 'HEAD'));
  const writes =
    action === 'continue' ? [] : await hardResetWrites({ repository, now }, origin || now.head.commit);
  const files = await new Disk(repository.root).withObstacles(writes);
  const summary = {
    continue: msg`Continue git ${operation}`,
    skip: msg`Skip a commit in git ${operation}`,
    abort: msg`Abort git ${operation}`,
  }[action];
  // Of all the stops, only a merge's can be entered again.
  const facts =
    operation === 'merge'
      ? ({ kind: 'action', summary } as const)
      : ({ kind: 'step', summary, undoable: false } as const);
  return journalled(lock, facts, now, { refs: 'all', files, staged: [...now.staged.keys()] }, work);
}

async function resumeEntry(
  lock: WriteLock,
  entry: Entry,
  action: ResumeAction,
  options: RunOptions,
): Promise<void> {
  const { repository } = lock;
  if (isUnderWay(entry)) return recoverEntry(lock, entry, action === 'abort' ? 'go-back' : 'finish', options);
  const run = reopenRun(repository, entry);
  if (!entry.pause || !isStillStopped(repository, entry, await stoppedOperation(repository))) {
    if (
      action === 'abort' &&
      !isDeepStrictEqual((await readCheckpoint(repository)).head, run.snapshot.head)
    ) {
      throw new Refusal(
        'invalid_state',
        msg`That operation has been finished in a terminal.`,
        msg`Continue the plan to get your uncommitted work back. It can be undone after that.`,
      );
    }
    return finishEndedRun(lock, run);
  }
  if (action === 'abort') {
    await rollBack(lock, run, 'aborted');
    return;
  }
  await step(lock, entry.pause.in, action, entry.pause, options);
  await finishRun(lock, run, options);
}

export async function resumePlan(
  repository: Repository,
  id: string,
  action: ResumeAction,
  options: RunOptions = {},
): Promise<Plan> {
  const wasPaused = (await getPlan(repository, id)).state === 'paused';
  await withWriteLock(
    repository,
    async (lock) => {
      const entry = await findUnfinished(lock);
      if (entry && entry.id === readStoredPlan(repository, id).entry)
        return resumeEntry(lock, entry, action, options);
      if (!wasPaused)
        throw new Refusal(
          'invalid_state',
          msg`Plan ${id} is not paused.`,
          msg`Look at the plan for its state.`,
        );
    },
    options.signal,
  );
  return getPlan(repository, id);
}

/** Continues, skips or aborts whatever has stopped here. Gives its plan, or `null` if it was begun in a terminal. */
export async function resumeOperation(
  repository: Repository,
  action: ResumeAction,
  options: RunOptions = {},
): Promise<Plan | null> {
  const plan = await withWriteLock(
    repository,
    async (lock) => {
      const [entry, operation] = [await findUnfinished(lock), await stoppedOperation(repository)];
      if (entry && (!operation || isUnderWay(entry) || isStillStopped(repository, entry, operation))) {
        await resumeEntry(lock, entry, action, options);
        return entry.plan;
      }
      if (!operation) {
        throw new Refusal(
          'invalid_state',
          msg`Nothing has stopped part-way here.`,
          msg`It may have been finished in a terminal.`,
        );
      }
      if (operation !== 'bisect') await step(lock, operation, action, undefined, options);
      else if (action === 'continue') {
        throw new Refusal(
          'invalid_state',
          msg`A bisection goes on when a commit is marked.`,
          msg`Run "git bisect good" or "git bisect bad".`,
        );
      } else await runGit(lock, ['bisect', action === 'skip' ? 'skip' : 'reset'], options);
      return null;
    },
    options.signal,
  );
  return plan ? getPlan(repository, plan) : null;
}
