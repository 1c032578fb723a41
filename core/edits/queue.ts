import type { Repository } from '../git/repository';
import { getPlan, type Proposal, proposePlan, rehearseAgain } from '../plans/queue';
import { hasBegun, readStoredPlan } from '../plans/stored-plan';
import type { Edit, EditOperation, EditRequest } from '../schemas/edit';
import type { Plan } from '../schemas/plan';
import type { Origin } from '../schemas/tool';
import { approvalModeOf, noteAssistantsEdit } from './approval-mode';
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

/** Resolves an edit's anchors and queues it. No working file is written, and nothing runs. */
export async function proposeEdit(
  repository: Repository,
  request: EditRequest,
  origin: Origin,
  signal?: AbortSignal,
) {
  const proposal = { ...(await resolveEdit(repository, request, signal)), origin, reason: request.summary };
  const plan = await proposePlan(repository, proposal, signal);
  if (origin === 'assistant') noteAssistantsEdit({ id: plan.id, operation: request });
  return plan;
}

/** Rehearses any plan again. An edit's anchors are matched afresh, against the files as they are now. */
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

/** An edit as it stands. While it can be approved, its card is one that was computed just now. */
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
