import { nextRefresh } from '../../schemas/refresh';
import { readSettings } from '../../settings/settings';
import { listRefreshRuns } from './refresh';

/**
 * Returns a function that says whether a scheduled time has passed since it was last called. The first call
 * looks back to the last run, so times missed while GitManager was closed cause one refresh.
 */
export function followSchedule(): (now: Date) => boolean {
  let askedAt: Date | undefined;
  return (now) => {
    const since = askedAt ?? new Date(listRefreshRuns()[0]?.startedAt ?? now);
    askedAt = now;
    const next = nextRefresh(readSettings(null), since);
    return next !== null && next <= now;
  };
}
