import { isDeepStrictEqual } from 'node:util';
import { type WriteLock, withWriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { changedPaths, conflictedPaths, readCheckpoint } from '../journal/checkpoint';
import { entryFiles, worktreeKey } from '../journal/entries';
import { waitForIndex } from '../journal/git-locks';
import { rollBack } from '../journal/roll-back';
import { openRun } from '../journal/run';
import { setWorkAside } from '../journal/set-aside';
import { newStoreId } from '../journal/store';
import { msg } from '../schemas/message';
import type { Plan } from '../schemas/plan';
import { Refusal } from '../schemas/refusal';
import { markSeen } from '../settings/trust';
import { type Assessment, assess } from './card';
import { findUnfinished, finishRun, unfinishedRefusal } from './finish';
import { getPlan } from './queue';
import type { RunOptions, Stage } from './rehearsal';
import { hasBegun, readStoredPlan, type StoredPlan, stalePlan, updateStoredPlan } from './stored-plan';

interface Approval extends RunOptions {
  /** That of the card that was shown. Any other is refused as stale. */
  version?: string | undefined;
}

/** Rehearses a plan afresh. If that differs from its card, it is marked as stale and refused. */
export async function assessAgain(stage: Stage, plan: StoredPlan): Promise<Assessment> {
  const { repository, now, signal } = stage;
  try {
    const assessment = await assess(stage, plan.operation);
    if (assessment.card.version !== plan.card.version) throw stalePlan();
    // A file first edited during the rehearsal is in no snapshot, and a hard reset would not ask.
    const { rehearsal, scope } = assessment;
    if (!rehearsal.carries && scope.files.length > 0) {
      if (!isDeepStrictEqual(changedPaths(await readCheckpoint(repository, signal)), changedPaths(now)))
        throw stalePlan();
    }
    return assessment;
  } catch (error) {
    signal?.throwIfAborted();
    const { code, message, output } = Refusal.from(error);
    const stale = stalePlan();
    const failure = { ...stale.toJSON(), ...(code === 'stale' ? {} : { output: output ?? message }) };
    await updateStoredPlan(repository, plan.id, { state: 'stale', failure });
    throw Refusal.revive(failure);
  }
}

/** Git stopping at a conflict is a pause, not a failure. */
async function stoppedAtConflict(repository: Repository): Promise<boolean> {
  const now = await readCheckpoint(repository);
  return now.operation !== null && conflictedPaths(now).length > 0;
}

/**
 * Snapshots, runs and records a plan. If it fails, everything is put back first. With `isCardApproved` a person has
 * just approved its card, and so has seen the hooks that it names. Finishing after a crash shows no card.
 */
export async function runPlan(
  lock: WriteLock,
  plan: StoredPlan,
  options: RunOptions,
  isCardApproved = false,
): Promise<void> {
  const { repository } = lock;
  const { signal } = options;
  await waitForIndex(repository);
  const now = await readCheckpoint(repository, signal);
  const { card, rehearsal, scope, programs } = await assessAgain({ repository, now, signal }, plan);
  if (isCardApproved) markSeen(programs);
  const { pause, pushes } = rehearsal;
  const facts = {
    id: newStoreId(),
    kind: 'plan',
    plan: plan.id,
    summary: card.summary,
    undoable: pushes !== 'only',
    pause,
    pushes,
    ...(plan.operation.kind === 'edit' && { allOrNothing: true }),
  } as const;

  await updateStoredPlan(repository, plan.id, { card, entry: facts.id, failure: null });
  const run = await openRun(lock, facts, now, scope, signal);
  try {
    await setWorkAside(lock, run.snapshot, now);
    await rehearsal.run(lock, options);
  } catch (error) {
    if (!pause || signal?.aborted || !(await stoppedAtConflict(repository))) {
      await rollBack(lock, run, 'failed');
      await updateStoredPlan(repository, plan.id, { state: 'failed', failure: Refusal.from(error).toJSON() });
      throw error;
    }
  }
  await finishRun(lock, run, options);
}

function requirePending(repository: Repository, plan: StoredPlan, version: string | undefined): void {
  if (plan.worktreeKey !== worktreeKey(repository)) {
    throw new Refusal(
      'invalid_state',
      msg`Plan ${plan.id} is for another working tree.`,
      msg`Approve it there.`,
    );
  }
  if (plan.state === 'stale' || (version !== undefined && version !== plan.card.version)) throw stalePlan();
  if (plan.state === 'pending' && !entryFiles.read(repository, plan.entry ?? '')) return;
  throw new Refusal(
    'invalid_state',
    msg`Plan ${plan.id} is no longer pending.`,
    msg`Rehearse it again to run it.`,
  );
}

/** The plan, if it can run now. Gives `null` for one that has begun. */
export async function findRunnable(
  lock: WriteLock,
  id: string,
  version?: string,
): Promise<StoredPlan | null> {
  const { repository } = lock;
  const plan = readStoredPlan(repository, id);
  if (hasBegun(repository, plan)) return null;
  requirePending(repository, plan, version);
  const unfinished = await findUnfinished(lock);
  // Discarding and committing are how a pause is worked through.
  const fitsPause =
    unfinished?.state === 'paused' && ['discard', 'commit', 'reset'].includes(plan.operation.kind);
  if (unfinished && !fitsPause) throw unfinishedRefusal(unfinished);
  return plan;
}

/** Runs a plan, alone among all processes. Approving one that has begun runs nothing, and gives it as it stands. */
export async function approvePlan(
  repository: Repository,
  id: string,
  { version, ...options }: Approval = {},
): Promise<Plan> {
  await withWriteLock(
    repository,
    async (lock) => {
      const plan = await findRunnable(lock, id, version);
      if (plan?.operation.kind === 'edit') {
        throw new Refusal(
          'not_allowed',
          msg`Plan ${id} is an edit, which has to be checked before it is applied.`,
          msg`Approve it on its own card, or with "gitmanager plan approve".`,
        );
      }
      if (plan) await runPlan(lock, plan, options, true);
    },
    options.signal,
  );
  return getPlan(repository, id);
}
