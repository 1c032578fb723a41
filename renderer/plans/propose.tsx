import type { Operation } from '../../core/schemas/operation';
import type { Plan } from '../../core/schemas/plan';
import type { Api } from '../app/api';
import { notifyFailure } from '../app/notices';
import { currentApi } from '../app/window-state';
import { openDialog } from '../ui/Dialog';
import { ParentDialog } from './ParentDialog';
import { PlanDialog } from './PlanDialog';
import { approve, showPlanResult, withdrawPlan } from './runs';

function openPlanDialog(propose: (signal: AbortSignal) => Promise<Plan>): void {
  openDialog((close) => <PlanDialog propose={propose} onClose={close} />);
}

/**
 * Calls `next` with the operation. If it reverts or cherry-picks a merge, first asks which parent is the
 * mainline.
 */
async function withMainline(api: Api, operation: Operation, next: (operation: Operation) => unknown) {
  if ((operation.kind !== 'revert' && operation.kind !== 'cherry-pick') || operation.mainline) {
    return next(operation);
  }
  const found = await api('plans.mergeParents', operation.commits);
  if (!found) return next(operation);
  const onChoose = (mainline: number) => next({ ...operation, mainline });
  return openDialog((close) => (
    <ParentDialog {...found} kind={operation.kind} onChoose={onChoose} onClose={close} />
  ));
}

/** Rehearses an operation and shows its card for approval. */
export function proposePlan(operation: Operation): void {
  const api = currentApi();
  withMainline(api, operation, (whole) =>
    openPlanDialog((signal) => api('plans.propose', whole, { signal })),
  ).catch(notifyFailure);
}

/** For a user's own click on a harmless action: runs it at once, and shows the card only if it puts work at risk. */
export function runPlan(operation: Operation): void {
  const api = currentApi();
  withMainline(api, operation, async (whole) => {
    const plan = await api('plans.propose', whole);
    if (plan.needsCard) return openPlanDialog(async () => plan);
    try {
      showPlanResult(api, await approve(api, plan));
    } catch (error) {
      withdrawPlan(api, plan.id);
      throw error;
    }
  }).catch(notifyFailure);
}
