import { useTranslation } from 'react-i18next';
import type { JournalEntry } from '../../core/schemas/journal';
import type { PlanState } from '../../core/schemas/plan';

type State = PlanState | JournalEntry['state'];

const tones: Record<State, string> = {
  pending: 'warn',
  running: 'accent',
  paused: 'warn',
  interrupted: 'bad',
  stale: 'warn',
  done: 'ok',
  failed: 'bad',
  rejected: 'dim',
  undone: 'dim',
};

/** Whether a plan is still in the queue, which means that it has not ended. */
export function isOpen({ state }: { state: PlanState }): boolean {
  return state === 'pending' || state === 'running' || state === 'paused' || state === 'stale';
}

export function StateTag({ state }: { state: State }) {
  const { t } = useTranslation('plans');
  return <span className={`tag ${tones[state]}`}>{t(`state.${state}`)}</span>;
}
