import { refreshIndexed } from '../../core/graph/refresh/refresh';
import { followSchedule } from '../../core/graph/refresh/schedule';
import type { RefreshRun } from '../../core/schemas/refresh';
import { AppWindow } from './app-window';
import { log } from './log';

const minuteMs = 60_000;
let running: Promise<RefreshRun> | undefined;

/** Refreshes the indexes of the repositories that no window shows. Asking again during a run joins it. */
export function refreshClosedRepositories(trigger: RefreshRun['trigger']): Promise<RefreshRun> {
  running ??= refreshIndexed({
    trigger,
    isOpen: (root) => [...AppWindow.all].some(({ repository }) => repository?.root === root),
  }).finally(() => {
    running = undefined;
  });
  return running;
}

/** Checks the schedule each minute, since one long timer would miss a changed setting, and be late after the computer sleeps. */
export function startScheduledRefresh(): void {
  const isDue = followSchedule();
  const refreshIfDue = async () => isDue(new Date()) && refreshClosedRepositories('schedule');
  setInterval(() => refreshIfDue().catch((error) => log('A scheduled refresh failed:', error)), minuteMs);
}
