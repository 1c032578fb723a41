import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { writeSetting } from '../../settings/settings';
import { openRepository } from '../../settings/trust';
import { updateIndex } from './indexed';
import { listRefreshRuns, refreshIndexed } from './refresh';
import { followSchedule } from './schedule';

async function indexed(name: string, { moves = true } = {}) {
  const project = sandbox.repository(name);
  project.commit('Start', { 'a.ts': 'export function a() {}\n' });
  const repository = await openRepository(project.root);
  await updateIndex(repository);
  if (moves) project.commit('Go on', { 'b.ts': 'export function b() {}\n' });
  return project;
}

test('only closed, indexed repositories whose HEAD moved are refreshed, and a failure stops nothing', async () => {
  (await indexed('broken')).write({ '.git/config': '[core' });
  rmSync((await indexed('deleted')).root, { recursive: true });
  const cleared = (await indexed('cleared')).write({ '.git/gitmanager': null });
  const open = await indexed('open');
  await indexed('still', { moves: false });
  await indexed('moved');

  const refresh = () => refreshIndexed({ trigger: 'command', isOpen: (root) => root === open.root });
  const [first, second] = [await refresh(), await refresh()];
  expect(first.repositories.map(({ outcome }) => outcome)).toEqual([
    'failed',
    'gone',
    'gone',
    'open',
    'unchanged',
    'refreshed',
  ]);
  expect(second.repositories.at(-1)?.outcome).toBe('unchanged');
  expect(cleared.has('.git/gitmanager')).toBe(false);
  expect(listRefreshRuns()).toEqual([second, first]);
});

test('a scheduled time is due once, and those missed while closed are made up for once', async () => {
  const inHours = (hours: number) => new Date(Date.now() + hours * 3_600_000);
  await refreshIndexed({ trigger: 'button' });
  expect(followSchedule()(inHours(100))).toBe(false);

  writeSetting(null, 'refresh.schedule', 'daily');
  const isDue = followSchedule();
  const later = inHours(100);
  expect([isDue(later), isDue(later), isDue(inHours(125))]).toEqual([true, false, true]);
});
