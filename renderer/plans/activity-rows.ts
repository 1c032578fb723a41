import type { PlanHeading } from '../../core/api/plans';
import type { JournalEntry } from '../../core/schemas/journal';
import { isOpen } from './StateTag';

/** A plan, a journal entry, or a plan together with the entry of its latest run. */
export interface ActivityRow extends Pick<PlanHeading, 'id' | 'summary' | 'createdAt'> {
  state: PlanHeading['state'] | JournalEntry['state'];
  plan: PlanHeading | undefined;
  entry: JournalEntry | undefined;
}

/**
 * The plans that are open, and then everything else, newest first. A plan's row has the plan's id, so it stays
 * selected while it runs. A plan that the user looked at and withdrew is left out, unless it is `chosen`.
 */
export function activityRows(
  plans: readonly PlanHeading[],
  entries: readonly JournalEntry[],
  chosen?: string,
): ActivityRow[] {
  const withoutEntry = new Map(plans.map((plan) => [plan.id, plan]));
  const recorded = entries.map((entry): ActivityRow => {
    const plan = withoutEntry.get(entry.plan ?? '');
    withoutEntry.delete(entry.plan ?? '');
    const { id, state, summary } = plan ?? entry;
    return { id, state, summary, createdAt: entry.createdAt, plan, entry };
  });
  const unrecorded = [...withoutEntry.values()]
    .filter(({ id, origin, state }) => id === chosen || origin !== 'window' || state !== 'rejected')
    .map((plan): ActivityRow => ({ ...plan, plan, entry: undefined }));
  const rank = ({ plan }: ActivityRow) => (plan && isOpen(plan) ? 0 : 1);
  return [...recorded, ...unrecorded].sort(
    (one, other) => rank(one) - rank(other) || Date.parse(other.createdAt) - Date.parse(one.createdAt),
  );
}
