import { isDeepStrictEqual } from 'node:util';
import type { WriteLock } from '../git/lock';
import { filterUnseenPrograms } from '../git/programs/require-seen';
import { programsRunBy } from '../git/programs/run-by-commands';
import type { Repository } from '../git/repository';
import { readRepositoryState } from '../journal/repository-state';
import { withJournal } from '../journal/with-journal';
import { findRunnable, prepareUnlessStale, runPlan } from '../plans/approve';
import { whileChecking } from '../plans/checking';
import { getPlan, rehearseNow } from '../plans/queue';
import { commandNames, type RunOptions } from '../plans/rehearsal';
import { type StoredPlan, stalePlan, updateStoredPlan } from '../plans/stored-plan';
import type { EditCard, EditOperation, EditProgress, EditRun } from '../schemas/edit';
import { msg } from '../schemas/message';
import type { Plan } from '../schemas/plan';
import { Refusal } from '../schemas/refusal';
import { markSeen, refreshTrust } from '../settings/trust';
import { approvalModeOf, clearAutoApproval } from './approval-mode';
import { computeEditCard, requireAllowed } from './card';
import { checkBatches, failedChecks } from './check-batches';
import { requireEditsEnabled } from './guardrails';
import { reportingProgress } from './progress';
import { rehearsePlanAgain } from './queue';
import { readStoredEdit } from './stored-edit';

interface EditOptions extends Pick<RunOptions, 'signal' | 'env'> {
  onProgress?: ((progress: EditProgress) => void) | undefined;
}

export interface EditApproval extends EditOptions {
  /**
   * The version of the card that the user was shown. If the card has changed, the edit is refused as stale.
   */
  version?: string | undefined;
  /** The paths that were approved. They are required in `file` mode. */
  files?: readonly string[] | undefined;
  commit?: boolean | undefined;
}

function approvedPart(
  operation: EditOperation,
  card: EditCard,
  { files, commit }: EditApproval,
): EditOperation {
  const all = operation.files.map(({ path }) => path);
  const approved = new Set(files ?? (card.approval === 'file' ? [] : all));
  const [unknown] = approved.difference(new Set(all));
  if (unknown !== undefined || approved.size === 0) {
    throw new Refusal(
      'invalid_argument',
      unknown === undefined
        ? msg`No file of this edit has been approved.`
        : msg`${unknown} is not a file of this edit.`,
      msg`Approve each file that should change, or reject the plan.`,
    );
  }
  return {
    ...operation,
    commit: commit ?? card.commit,
    files: operation.files.filter(({ path }) => approved.has(path)),
    batches: operation.batches
      .map(({ name, paths }) => ({ name, paths: paths.filter((path) => approved.has(path)) }))
      .filter(({ paths }) => paths.length > 0),
  };
}

/** Returns the plan if it is pending, after checking that its files and branch still match its card. */
async function findFresh(lock: WriteLock, id: string, version?: string, signal?: AbortSignal) {
  const { repository } = lock;
  const plan = await findRunnable(lock, id, version);
  if (!plan) return null;
  requireEditsEnabled(repository);
  const { card, programs } = await prepareUnlessStale(
    { repository, state: await readRepositoryState(repository, signal), signal },
    plan,
  );
  return { plan: { ...plan, card, cardFormat: 2 as const }, programs };
}

function failureOf(run: EditRun): Refusal {
  const [failed] = failedChecks(run);
  const command = failed?.command ?? '';
  return new Refusal(
    'check_failed',
    failed?.state === 'timed-out'
      ? msg`The edit was not applied, because this check ran out of time: ${command}`
      : msg`The edit was not applied, because this check failed: ${command}`,
    run.batches.length > 1
      ? msg`Have it repaired, or rehearse it again and approve only the batches that passed.`
      : msg`Your files are as they were. Read the log, and have the edit repaired.`,
  );
}

/**
 * Applies a checked edit. The checks may have taken minutes, so everything on the card is validated again
 * first.
 */
async function apply(
  lock: WriteLock,
  shown: StoredPlan,
  operation: EditOperation,
  { signal, env }: EditOptions,
) {
  const { repository } = lock;
  const { plan } = (await findFresh(lock, shown.id, shown.card.version, signal)) ?? {};
  if (!plan) return;
  await requireAllowed(repository, operation.files, signal);
  const isWhole = isDeepStrictEqual(operation, plan.operation);
  const { card } = isWhole ? plan : await rehearseNow(repository, operation, signal);
  await runPlan(lock, { ...plan, operation, card }, { signal, env });
}

async function runEdit(repository: Repository, id: string, approval: EditApproval, automatic: boolean) {
  const { signal } = approval;
  const { operation: proposed } = readStoredEdit(repository, id);
  const fresh = await withJournal(repository, (lock) => findFresh(lock, id, undefined, signal), { signal });
  if (!fresh) return;
  const { plan, programs } = fresh;
  if (!isDeepStrictEqual(plan.operation, proposed)) throw stalePlan();
  const mode = automatic ? 'auto' : approvalModeOf(repository);
  const card = await computeEditCard(repository, proposed, { plan: plan.card, approval: mode, signal });
  if (approval.version !== undefined && approval.version !== card.version) throw stalePlan();
  const operation = approvedPart(proposed, card, approval);
  // A partial or committed edit is rehearsed now, so that any refusal comes before the checks run.
  const { card: toRun } =
    operation.commit || approval.files ? await rehearseNow(repository, operation, signal) : plan;
  // An automatic edit stays queued if it would run a hook that the user has not seen.
  if (!automatic) markSeen(programs);
  else if (filterUnseenPrograms(repository, programsRunBy(repository, commandNames(toRun))).length > 0)
    return;

  const checkAndApply = async (onProgress: (progress: EditProgress) => void) => {
    await updateStoredPlan(repository, id, { edit: { card, run: null } });
    const batches = await checkBatches(repository, operation, { card, signal, onProgress });
    const { outcome = 'failed', checks = [] } = batches.at(-1)?.report ?? {};
    const approved = new Set(operation.files.map(({ path }) => path));
    const declined = card.files.map(({ path }) => path).filter((path) => !approved.has(path));
    const run: EditRun = { outcome, batches, declined, automatic, committed: operation.commit };
    const failure = outcome === 'failed' && ({ state: 'failed', failure: failureOf(run).toJSON() } as const);
    await updateStoredPlan(repository, id, { edit: { card, run }, ...failure });
    if (failure) return;

    onProgress({ stage: 'applying', batch: batches.length, batchCount: batches.length, checks });
    const checked = { ...operation, batches: batches.map(({ name, paths }) => ({ name, paths })) };
    await withJournal(await refreshTrust(repository), (lock) => apply(lock, plan, checked, approval), {
      signal,
    });
  };
  await whileChecking(repository, id, () => reportingProgress(id, approval.onProgress, checkAndApply));
}

/**
 * Checks an edit in a scratch copy, and applies it if the checks allow. Other writes can run during the
 * checks. If a check fails, the returned plan is `failed`; after a cancellation it is still pending.
 */
export async function approveEdit(
  repository: Repository,
  id: string,
  approval: EditApproval = {},
): Promise<Plan> {
  clearAutoApproval(id);
  await runEdit(repository, id, approval, false);
  return getPlan(repository, id);
}

/**
 * Runs an edit without asking, if the user's settings allow that for this edit. Otherwise it stays queued.
 */
export async function applyIfAutomatic(
  repository: Repository,
  id: string,
  options: EditOptions = {},
): Promise<void> {
  if (approvalModeOf(repository, readStoredEdit(repository, id)) !== 'auto') return;
  clearAutoApproval(id);
  const { state } = await getPlan(repository, id, options.signal);
  if (state !== 'pending' && state !== 'stale') return;
  // The edit's bytes are computed again, because an earlier edit in the same answer may have changed its
  // files.
  await rehearsePlanAgain(repository, id, options.signal);
  await runEdit(repository, id, options, true);
}
