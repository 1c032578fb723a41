import { Cron } from 'croner';
import { z } from 'zod';
import { refusalSchema } from './refusal';

const patterns = {
  '6h': '0 */6 * * *',
  '12h': '0 */12 * * *',
  daily: '0 3 * * *',
  weekly: '0 3 * * 1',
  monthly: '0 3 1 * *',
};

/** `null` when the pattern or the zone is wrong, or names a day that never comes. An empty zone is this computer's. */
function nextTime(pattern: string, timeZone: string, after: Date): Date | null {
  try {
    return new Cron(pattern, { timezone: timeZone || undefined }).nextRun(after);
  } catch {
    return null;
  }
}

export const refreshSettings = {
  'refresh.schedule': z.enum(['off', '6h', '12h', 'daily', 'weekly', 'monthly', 'cron']).default('off'),
  'refresh.cron': z
    .string()
    .refine(
      (text) => text.trim().split(/\s+/).length === 5 && nextTime(text, 'UTC', new Date()) !== null,
      'expected five fields (minute, hour, day, month, weekday) that name a real time, such as 30 2 * * 1-5',
    )
    .default(patterns.daily),
  'refresh.timeZone': z
    .string()
    .refine(
      (zone) => zone === '' || nextTime(patterns.daily, zone, new Date()) !== null,
      'expected a time zone such as Europe/Berlin',
    )
    .default(''),
};

type Schedule = z.infer<z.ZodObject<typeof refreshSettings>>;

/** The first scheduled time after `after`, or `null` when the schedule is off. */
export function nextRefresh(settings: Schedule, after: Date): Date | null {
  const schedule = settings['refresh.schedule'];
  if (schedule === 'off') return null;
  const pattern = schedule === 'cron' ? settings['refresh.cron'] : patterns[schedule];
  return nextTime(pattern, settings['refresh.timeZone'], after);
}

export const refreshRunSchema = z.object({
  startedAt: z.iso.datetime(),
  trigger: z.enum(['schedule', 'button', 'command']),
  repositories: z.array(
    z.object({
      root: z.string(),
      /** `gone`: the repository or its index is no longer there. */
      outcome: z.enum(['refreshed', 'unchanged', 'open', 'gone', 'failed']),
      failure: refusalSchema.optional(),
    }),
  ),
});
export type RefreshRun = z.infer<typeof refreshRunSchema>;
