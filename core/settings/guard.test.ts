import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import type { Effect } from '../schemas/effect';
import { askingAboutHooks, type Caller, guard, whyRefused } from './guard';
import { writeSetting } from './settings';
import { openRepository } from './trust';

const harmless = ['read', 'propose', 'app'] as const;
const effects = [...harmless, 'write', 'network', 'approve', 'undo', 'trust', undefined] as const;

async function allowed(root: string, caller: Caller): Promise<(Effect | undefined)[]> {
  const repository = await openRepository(root);
  return effects.filter((effect) => !whyRefused(effect, caller, repository));
}

test('a tool only reads and proposes, and under plans.windowOnly only the window decides', async () => {
  const { root } = sandbox.repository();
  expect(await allowed(root, 'tool')).toEqual(['read', 'propose']);
  expect(await allowed(root, 'command')).toEqual(effects);
  writeSetting(null, 'plans.windowOnly', true);
  expect(await allowed(root, 'command')).toEqual(harmless);
  expect(await allowed(root, 'window')).toEqual(effects.slice(0, -1));
});

test('untrusted programs stop contact with remotes, or every change, but never trusting them', async () => {
  const project = sandbox.repository();
  project.git('config', 'core.sshCommand', './ssh');
  expect(await allowed(project.root, 'window')).toEqual([...harmless, 'write', 'approve', 'undo', 'trust']);
  project.git('config', 'core.fsmonitor', './watch');
  expect(await allowed(project.root, 'window')).toEqual([...harmless, 'trust']);
});

test('one question covers every hook, and only a yes is remembered', async () => {
  const project = sandbox.repository();
  for (const name of ['post-index-change', 'pre-push']) project.script(`.git/hooks/${name}`, 'true');
  const repository = await openRepository(project.root);
  const asked: string[][] = [];
  const write = (answer: boolean) =>
    askingAboutHooks(
      () => guard('write', 'window', repository),
      async (programs) => asked.push(programs.map(({ key }) => key)) > 0 && answer,
    );
  await expect(write(false)).rejects.toMatchObject({ code: 'cancelled' });
  await write(true);
  await write(false);
  expect(asked).toEqual(Array(2).fill(['post-index-change', 'pre-push']));
});
