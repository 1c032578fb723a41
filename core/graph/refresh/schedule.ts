import { nextRefresh } from '../../schemas/refresh';
import { readSettings } from '../../settings/settings';
import { listRefreshRuns } from './refresh';

/**
 * Gives a function that says whether a scheduled time has passed since it was last asked. The first answer
 * looks back to the last run, which makes up once for the times missed while GitManager was closed.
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
