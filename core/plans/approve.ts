import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { readEntry, worktreeKey } from '../journal/entries';
import { waitForIndex } from '../journal/git-locks';
import { conflictedPaths, type RepositoryContext, readRepositoryState } from '../journal/repository-state';
import { newStoreId } from '../journal/store';
import { transact } from '../journal/transact';
import type { Intent } from '../journal/transaction';
import { findUnfinished, unfinishedRefusal } from '../journal/unfinished';
import { withJournal } from '../journal/with-journal';
import { msg } from '../schemas/message';
import type { Plan } from '../schemas/plan';
import { hasCode, Refusal } from '../schemas/refusal';
import { retainRules } from '../settings/retained-rules';
import { markSeen } from '../settings/trust';
import { type PreparedPlan, preparePlan } from './card';
import { finishPlan } from './finish';
import { traitsOf } from './operations/table';
import { getPlan } from './queue';
import type { RunOptions } from './rehearsal';
import {
  hasBegun,
  isAsProposed,
  readStoredPlan,
  type StoredPlan,
  stalePlan,
  updateStoredPlan,
} from './stored-plan';

interface Approval extends RunOptions {
  /** The version of the card that the person saw. If the card has another now, the plan is refused as stale. */
  version?: string | undefined;
}

/**
 * Rehearses a plan again. If the result differs from the proposed or shown card, it marks the plan stale and
 * refuses.
 */
export async function prepareUnlessStale(
  context: RepositoryContext,
  plan: StoredPlan,
  shown?: string,
): Promise<PreparedPlan> {
  const { repository, signal } = context;
  try {
    const prepared = await preparePlan(context, plan.operation);
    const { version } = prepared.card;
    if (!isAsProposed(repository, plan, prepared.card) || version !== (shown ?? version)) throw stalePlan();
    return prepared;
  } catch (error) {
    signal?.throwIfAborted();
    const { code, message, output } = Refusal.from(error);
    const stale = stalePlan();
    const failure = { ...stale.toJSON(), ...(code === 'stale' ? {} : { output: output ?? message }) };
    await updateStoredPlan(repository, plan.id, { state: 'stale', failure });
    throw Refusal.revive(failure);
  }
}

/** Whether Git has stopped at a conflict. Git exits with an error then, but the plan pauses and does not fail. */
async function stoppedAtConflict(repository: Repository): Promise<boolean> {
  const state = await readRepositoryState(repository);
  return state.operation !== null && conflictedPaths(state).length > 0;
}

/**
 * Runs a plan in a transaction. `isCardApproved` says that a person has just approved its card, and so has seen the
 * hooks that it names. That is not so when a plan is run again after a crash.
 */
export async function runPlan(
  lock: WriteLock,
  plan: StoredPlan,
  { version, ...options }: Approval,
  isCardApproved = false,
): Promise<void> {
  const { repository } = lock;
  const { signal } = options;
  await waitForIndex(repository);
  const state = await readRepositoryState(repository, signal, 'all');
  const { card, rehearsal, scope, programs } = await prepareUnlessStale(
    { repository, state, signal },
    plan,
    version,
  );
  if (isCardApproved) markSeen(programs);
  const { discardedPaths, needsChecks } = traitsOf(plan.operation);
  // The rules in an uncommitted `gitmanager.yaml` or `.gitignore` stay in force, unless it is discarded by name.
  const { carriedFiles, filesAtRisk } = card.preview;
  const discarded = new Set(discardedPaths);
  await retainRules(
    repository,
    [...carriedFiles, ...filesAtRisk].filter((path) => !discarded.has(path)),
  );
  const { pause, pushMode } = rehearsal;
  const id = newStoreId();
  const intent: Intent = {
    ...{ ...scope, id, state, signal, pause, pushMode },
    kind: 'plan',
    plan: plan.id,
    summary: card.summary,
    undoable: pushMode !== 'only',
    allOrNothing: needsChecks,
  };

  await updateStoredPlan(repository, plan.id, { card, cardFormat: 2, entry: id, failure: null });
  try {
    await transact(lock, intent, (transaction) =>
      rehearsal.run(transaction, options).catch(async (error) => {
        if (!pause || signal?.aborted || !(await stoppedAtConflict(repository))) throw error;
      }),
    );
  } catch (error) {
    const entry = readEntry(repository, id);
    const planState = hasCode(error, 'stale') && !entry ? 'stale' : entry?.state === 'failed' && 'failed';
    if (planState)
      await updateStoredPlan(repository, plan.id, {
        state: planState,
        failure: Refusal.from(error).toJSON(),
      });
    throw error;
  }
  await finishPlan(lock, id, options);
}

function requirePending(repository: Repository, plan: StoredPlan, version: string | undefined): void {
  if (plan.worktreeKey !== worktreeKey(repository)) {
    throw new Refusal(
      'invalid_state',
      msg`Plan ${plan.id} is for another working tree.`,
      msg`Approve it there.`,
    );
  }
  if (plan.state === 'stale' || (plan.cardFormat && version !== undefined && version !== plan.card.version))
    throw stalePlan();
  if (plan.state === 'pending' && !readEntry(repository, plan.entry)) return;
  throw new Refusal(
    'invalid_state',
    msg`Plan ${plan.id} is no longer pending.`,
    msg`Rehearse it again to run it.`,
  );
}

/** Returns the plan if it can run now, or `null` if it has already begun. Otherwise it refuses and says why. */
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
  const mayRunAnyway = unfinished?.state === 'paused' && traitsOf(plan.operation).runsDuringPause;
  if (unfinished && !mayRunAnyway) throw unfinishedRefusal(unfinished);
  return plan;
}

/** Runs a plan under the write lock, and returns it with its new state. Approving a plan twice runs it once. */
export async function approvePlan(
  repository: Repository,
  id: string,
  { version, ...options }: Approval = {},
): Promise<Plan> {
  await withJournal(
    repository,
    async (lock) => {
      const plan = await findRunnable(lock, id, version);
      if (plan && traitsOf(plan.operation).needsChecks) {
        throw new Refusal(
          'not_allowed',
          msg`Plan ${id} is an edit, which has to be checked before it is applied.`,
          msg`Approve it on its own card, or with "gitmanager plan approve".`,
        );
      }
      if (plan) await runPlan(lock, plan, { ...options, version }, true);
    },
    options,
  );
  return getPlan(repository, id);
}
