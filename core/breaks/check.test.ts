import { expect, test } from 'vitest';
import { cardText } from '../../electron/cli/plan-text';
import { sandbox } from '../../testing/isolate';
import { propose } from '../../testing/plans';
import { renamedFunction } from '../../testing/renamed-function';
import type { TestRepository } from '../../testing/sandbox';
import { tool } from '../../testing/tools';
import { inEnglish } from '../schemas/message';
import type { Operation } from '../schemas/operation';
import { writeSetting } from '../settings/settings';
import { openRepository } from '../settings/trust';
import { checkBreaks, withBreaks } from './check';

const merge = { kind: 'merge', source: 'main' } as const;
const theCall = {
  path: 'src/cart.ts',
  line: 4,
  certain: true,
  message: expect.stringContaining('price'),
  citation: expect.stringContaining('cart.ts'),
};

async function previewOf(project: TestRepository, operation: Operation) {
  return (await tool(project, 'propose_plan', { operation })).preview;
}

test('one branch renames a function and another calls it by the old name: each kind of plan names the call', async () => {
  const { project, rename, call } = renamedFunction(sandbox);
  const firstBreak = async (operation: Operation) => (await previewOf(project, operation)).breaks[0];
  expect(await firstBreak(merge)).toMatchObject({ ...theCall, message: expect.stringContaining('cost') });
  expect(await firstBreak({ kind: 'rebase', onto: 'main' })).toMatchObject({ ...theCall, commit: call });
  expect(await firstBreak({ kind: 'cherry-pick', commits: ['main'] })).toMatchObject({
    ...theCall,
    commit: rename,
  });
  project.git('branch', '--set-upstream-to=main');
  for (const strategy of ['merge', 'rebase'] as const)
    expect(await firstBreak({ kind: 'sync', strategy })).toMatchObject(theCall);

  project.git('switch', 'main');
  project.commit('Use cost', {
    'src/cart.ts': project.git('show', 'feature:src/cart.ts').replace(/price(?!')/g, 'cost'),
  });
  expect(await firstBreak({ kind: 'revert', commits: [rename] })).toMatchObject({
    ...theCall,
    message: expect.stringContaining('cost'),
    commit: rename,
  });
});

test('a drop or a reorder breaks the commit that needs the other, and a squash is judged as a whole', async () => {
  const project = sandbox.repository();
  const onto = project.commit('Start', { 'tax.py': 'RATE = 5\n' });
  const define = project.commit('Define', { 'tax.py': 'RATE = 5\n\ndef tax():\n    return RATE\n' });
  const use = project.commit('Use', { 'cart.py': 'from tax import tax\n\ndef total():\n    return tax()\n' });
  const breaksOf = async (...steps: [string, 'pick' | 'drop' | 'squash'][]) =>
    (
      await previewOf(project, {
        kind: 'rebase',
        onto,
        steps: steps.map(([commit, action]) => ({ commit, action })),
      })
    ).breaks;
  const broken = expect.objectContaining({ path: 'cart.py', line: 4, commit: use });
  expect(await breaksOf([define, 'drop'])).toContainEqual(broken);
  expect(await breaksOf([use, 'pick'], [define, 'pick'])).toContainEqual(broken);
  expect(await breaksOf([use, 'pick'], [define, 'squash'])).toEqual([]);
});

test('a person is told what a tool is not, and the check changes neither the version nor a list', async () => {
  const { project } = renamedFunction(sandbox, { 'gitmanager.yaml': 'deny: [src/cart.ts]\n' });
  const plan = await propose(project, merge);
  const forTool = (await tool(project, 'get_plan', { id: plan.id })).preview;
  expect(forTool).toMatchObject({ breaks: [], breaksNotChecked: ['Files that are withheld from tools.'] });
  expect(JSON.stringify(forTool)).not.toContain('cart.ts');
  expect((await tool(project, 'list_plans')).plans[0].preview.breaks).toBeNull();

  writeSetting(null, 'sharing.content', false);
  expect((await tool(project, 'get_plan', { id: plan.id })).preview).toMatchObject({
    breaks: null,
    breaksNotChecked: [expect.stringContaining('Sharing')],
  });
  const checked = await withBreaks(await openRepository(project.root), plan, { shared: false });
  expect([checked.version, inEnglish(checked).preview.breaks?.[0]]).toMatchObject([plan.version, theCall]);
  expect(cardText(checked)).toMatch(/Code that breaks in the result:\n {2}src\/cart.ts:4: .*Not checked:/s);
});

test('an empty list is given only where the result is known to break nothing', async () => {
  const { project } = renamedFunction(sandbox);
  const checkOf = async (operation: Operation) => {
    const { breaks, breaksNotChecked } = await previewOf(project, operation);
    return [breaks, breaksNotChecked.join(' ')];
  };
  const { mergeSteps } = await propose(project, merge);
  const late = await checkBreaks(await openRepository(project.root), mergeSteps, {
    shared: false,
    seconds: 0,
  });
  expect(inEnglish(late)).toEqual({
    breaks: null,
    verdicts: [],
    breaksNotChecked: [expect.stringContaining('did not finish')],
  });
  expect(await checkOf({ kind: 'reset', mode: 'hard', target: 'main' })).toEqual([
    null,
    expect.stringContaining('merges nothing'),
  ]);

  project.git('reset', '--hard', 'main~');
  expect(await checkOf(merge)).toEqual([[], '']);
  project.commit('Empty it', { 'src/price.ts': 'export {};\n' });
  expect(await checkOf(merge)).toEqual([null, expect.stringContaining('stops at a conflict')]);

  project.git('switch', '--create', 'haskell', 'main');
  project.commit('One', { 'A.hs': 'a = 1\n' });
  project.git('switch', 'main');
  project.commit('Other', { 'B.hs': 'b = 1\n' });
  expect(await checkOf({ kind: 'merge', source: 'haskell' })).toEqual([
    null,
    expect.stringContaining('A.hs, B.hs'),
  ]);
});
