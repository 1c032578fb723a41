import type { Repository } from '../git/repository';
import { getPlan, type Proposal, proposePlan, rehearseAgain } from '../plans/queue';
import { hasBegun, readStoredPlan } from '../plans/stored-plan';
import type { Edit, EditOperation, EditRequest } from '../schemas/edit';
import type { Plan } from '../schemas/plan';
import type { Origin } from '../schemas/tool';
import { approvalModeOf, markProposedByAssistant } from './approval-mode';
import { planBatches } from './batches';
import { computeEditCard } from './card';
import { listCheckpoints } from './checkpoints';
import { draftFiles } from './draft';
import { requireEditsEnabled } from './guardrails';
import { readStoredEdit } from './stored-edit';

async function resolveEdit(
  repository: Repository,
  { summary, edits }: EditRequest,
  signal?: AbortSignal,
): Promise<Pick<Proposal, 'operation' | 'describe'>> {
  requireEditsEnabled(repository);
  const files = await draftFiles(repository, edits, signal);
  const batches = await planBatches(repository, files, signal);
  const operation: EditOperation = { kind: 'edit', summary, edits, files, batches, commit: false };
  const approval = approvalModeOf(repository);
  return {
    operation,
    describe: (plan) => computeEditCard(repository, operation, { plan, approval, signal }),
  };
}

/** Resolves an edit's anchors and queues it as a plan. It writes no working file and runs no command. */
export async function proposeEdit(
  repository: Repository,
  request: EditRequest,
  origin: Origin,
  signal?: AbortSignal,
) {
  const proposal = { ...(await resolveEdit(repository, request, signal)), origin, reason: request.summary };
  const plan = await proposePlan(repository, proposal, signal);
  if (origin === 'assistant') markProposedByAssistant({ id: plan.id, operation: request });
  return plan;
}

/** Rehearses a plan of any kind again. An edit's anchors are matched again, against the current files. */
export async function rehearsePlanAgain(
  repository: Repository,
  id: string,
  signal?: AbortSignal,
): Promise<Plan> {
  const stored = readStoredPlan(repository, id);
  const { operation } = stored;
  const renews = operation.kind === 'edit' && !hasBegun(repository, stored);
  return rehearseAgain(
    repository,
    id,
    signal,
    renews ? await resolveEdit(repository, operation, signal) : {},
  );
}

/** Returns an edit's current state. While the edit is pending, its card is recomputed on each call. */
export async function getEdit(repository: Repository, id: string, signal?: AbortSignal): Promise<Edit> {
  const plan = await getPlan(repository, id, signal);
  const stored = readStoredEdit(repository, id);
  if (plan.state !== 'pending') {
    const checkpoints = plan.state === 'done' ? listCheckpoints(repository, stored) : [];
    return { ...stored.edit.card, run: stored.edit.run, checkpoints };
  }
  const approval = approvalModeOf(repository, stored);
  const card = await computeEditCard(repository, stored.operation, { plan, approval, signal });
  return { ...card, run: null, checkpoints: [] };
}
