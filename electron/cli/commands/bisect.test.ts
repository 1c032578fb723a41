import { expect, test } from 'vitest';
import { gitmanager } from '../../../testing/command-line';
import { sandbox } from '../../../testing/isolate';
import { propose } from '../../../testing/plans';
import { verifiedBy } from '../../../testing/verification';

test('bisect names the first bad commit, and plan check fails on a result that still has the fault', async () => {
  const project = sandbox.repository();
  const good = project.commit('Start', verifiedBy({ test: 'test ! -f fault' }));
  const bad = project.commit('Break it', { fault: '' });
  project.commit('Go on', { more: '' });

  const found = await gitmanager(project, [
    'bisect',
    '--good',
    good,
    '--run',
    'echo noise; test ! -f fault',
    '--json',
  ]);
  expect([found.code, found.json().commit]).toEqual([0, bad]);

  const { id } = await propose(project, { kind: 'revert', commits: ['HEAD'] });
  await gitmanager(project, ['trust', '--yes']);
  const checked = await gitmanager(project, ['plan', 'check', id, '--json']);
  expect([checked.code, checked.json().outcome]).toEqual([1, 'failed']);

  // With a command of its own, a program could do all that this setting keeps from it.
  await gitmanager(project, ['config', 'set', 'plans.windowOnly', 'true']);
  const refused = await gitmanager(project, [
    'bisect',
    '--good',
    good,
    '--run',
    `touch '${project.path('ran')}'`,
  ]);
  expect([refused.stderr, project.has('ran')]).toEqual([expect.stringContaining('plans.windowOnly'), false]);
});
