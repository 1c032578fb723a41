import { t } from 'i18next';
import type { Plan } from '../../core/schemas/plan';
import { sidebarOpen } from '../app/sidebar';
import { submitTurn, type Turn, useTurns } from '../assistant/turns';

/** Only the conversation's latest edit can be repaired, once, and not while an answer is being written. */
function awaitsRepair(turns: readonly Turn[], { id, failure }: Plan): boolean {
  return (
    failure?.code === 'check_failed' &&
    turns.flatMap(({ answer }) => answer.plans).at(-1) === id &&
    !turns.some(({ request, state }) => request.repairs === id || state === 'running')
  );
}

export function useAwaitsRepair(plan: Plan): boolean {
  return useTurns(({ turns }) => awaitsRepair(turns, plan));
}

/** Sends a failed edit's log back to the model that proposed it. */
export function askForRepair(plan: Plan): void {
  if (!awaitsRepair(useTurns.getState().turns, plan)) return;
  sidebarOpen.set(true);
  submitTurn({ text: t('edits:repair.asked'), repairs: plan.id, needsModel: true });
}
