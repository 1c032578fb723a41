import { expect, test } from 'vitest';
import { nextRefresh } from './refresh';
import { settingsSchema } from './settings';

const friday = new Date('2026-03-27T13:20:00Z');

test.each([
  ['off', undefined],
  ['6h', '2026-03-27T17:00:00.000Z'],
  ['12h', '2026-03-27T23:00:00.000Z'],
  ['daily', '2026-03-28T02:00:00.000Z'],
  ['weekly', '2026-03-30T01:00:00.000Z'],
  ['monthly', '2026-04-01T01:00:00.000Z'],
  ['cron', '2026-03-29T07:15:00.000Z'],
])('%s keeps to the time zone, across a change of the clocks', (schedule, expected) => {
  const settings = settingsSchema.parse({
    'refresh.schedule': schedule,
    'refresh.cron': '15 9 * * SUN',
    'refresh.timeZone': 'Europe/Berlin',
  });
  expect(nextRefresh(settings, friday)?.toISOString()).toBe(expected);
});

test.each([
  ['refresh.cron', ''],
  ['refresh.cron', '* * * * * *'],
  ['refresh.cron', '@daily'],
  ['refresh.cron', '61 * * * *'],
  ['refresh.cron', '0 0 31 2 *'],
  ['refresh.timeZone', 'Mars/Olympus'],
])('%s refuses "%s"', (key, value) => {
  expect(settingsSchema.safeParse({ [key]: value }).success).toBe(false);
});
