import { t } from 'i18next';
import { useEffect, useRef } from 'react';
import type { PlanHeading } from '../../core/api/plans';
import type { Api } from '../app/api';
import { translateMessage } from '../app/language';
import {
  currentView,
  currentWorkspace,
  leaveViews,
  show,
  showWorkspace,
  subscribeToView,
} from '../app/navigation';
import { dismissNotice, notify, notifyFailure, useNotices } from '../app/notices';
import type { View } from '../app/views';
import { useApi } from '../app/window-state';
import { hasEndedCleanly, runEnded, showPlanResult, useRuns } from './runs';
import { isOpen } from './StateTag';

/** The notice that announced each plan. */
const announcements = new Map<string | undefined, number | undefined>();

/** A plan's notice would cover its card's buttons, as when an editor opens the card. */
function dismissAnnouncement(view: View | undefined): void {
  const notice = view?.kind === 'activity' && announcements.get(view.id);
  if (notice) dismissNotice(notice);
}

/** Says that an agent or a script has proposed a plan, without taking over what the user is looking at. */
function announce({ id, origin, summary }: PlanHeading): void {
  if (origin === 'window' || origin === 'assistant') return;
  notify(t(`plans:arrived.${origin}`, { summary: translateMessage(summary) }), {
    label: t('plans:arrived.review'),
    run: () => show({ kind: 'activity', id }),
  });
  announcements.set(id, useNotices.getState().notices.at(-1)?.id);
  dismissAnnouncement(currentView());
}

/** Takes the user back to where they were before the plan, unless they have gone on to something else. */
async function returnFrom(api: Api, id: string, wasPaused: boolean): Promise<void> {
  await runEnded(id);
  const plan = await api('plans.get', { id });
  const view = currentView();
  const isAtCard = view?.kind === 'activity' && view.id === id;
  const isAtConflicts = wasPaused && currentWorkspace() === 'changes';
  if (plan.state === 'done' && (isAtCard || wasPaused)) showPlanResult(api, plan);
  if (!(hasEndedCleanly(plan) || plan.state === 'undone') || !(isAtCard || isAtConflicts)) return;
  const workspace = useRuns.getState()[id]?.workspace;
  for (const kind of ['activity', 'rebase', 'conflict'] as const) leaveViews(kind);
  if (workspace) showWorkspace(workspace);
}

/** Acts on each plan that arrives or ends, whichever window or program caused it. */
export function usePlanNews(plans: readonly PlanHeading[] | undefined): void {
  const api = useApi();
  const known = useRef<Map<string, PlanHeading>>(null);
  const paused = useRef(new Set<string>());
  useEffect(() => subscribeToView(dismissAnnouncement), []);
  useEffect(() => {
    if (!plans) return;
    for (const plan of plans) {
      const before = known.current?.get(plan.id);
      if (plan.state === 'paused') paused.current.add(plan.id);
      if (!known.current) continue;
      if (!before && plan.state === 'pending') announce(plan);
      const hasEnded = (!before || isOpen(before)) && (plan.state === 'done' || plan.state === 'undone');
      if (hasEnded) returnFrom(api, plan.id, paused.current.delete(plan.id)).catch(notifyFailure);
    }
    known.current = new Map(plans.map((plan) => [plan.id, plan]));
  }, [api, plans]);
}
