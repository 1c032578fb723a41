import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { approve, filesOf, run, subjects } from '../../testing/plans';
import { tool } from '../../testing/tools';
import type { Operation } from '../schemas/operation';
import { openRepository } from '../settings/trust';
import { suggestPlacements } from './absorb';
import { proposeForPerson } from './propose';
import { suggestSplit } from './split';

const fn = (name: string, ...body: string[]) =>
  `export function ${name}() {\n${body.map((line) => `  ${line};\n`).join('')}}\n`;
const file = (...parts: string[]) => parts.join('\n');
const padding = ['1', '2', '3', '4'];

test('absorb places hunks by their lines and by the graph, leaves the rest, and can be overruled', async () => {
  const project = sandbox.repository();
  const shop = (first: string[], second: string[], third: string[], top = '') =>
    file(`// Shop\n${top}`, fn('first', ...first), fn('second', ...second), fn('third', ...third));
  project.commit('base', { 'shop.ts': shop(padding, padding, padding), 'tax.ts': fn('tax') });
  project.git('switch', '--quiet', '--create', 'feature');
  const one = project.commit('one', { 'shop.ts': shop(['10', ...padding], padding, padding) });
  const two = project.commit('two', { 'shop.ts': shop(['10', ...padding], ['20', ...padding], padding) });
  project.write({
    'shop.ts': shop(
      ['11', ...padding],
      ['20', ...padding, 'tax()'],
      [...padding, '30'],
      "import { tax } from './tax';\n",
    ),
  });
  const files = filesOf(project);
  const { hunks } = await suggestPlacements(await openRepository(project.root), {}, { shared: false });
  expect(hunks.map(({ added, commit, reason }) => [added.join().trim(), commit, reason])).toEqual([
    ["import { tax } from './tax';", two, 'needed'],
    ['11;', one, 'lines'],
    ['tax();', two, 'function'],
    ['30;', null, null],
  ]);

  const plan = await tool(project, 'propose_plan', { operation: { kind: 'absorb' } });
  expect(plan).toMatchObject({ summary: 'Absorb 3 hunks into 2 commits', preview: { breaks: [] } });
  await approve(project, plan);
  expect(project.git('show', 'HEAD~:shop.ts')).toBe(shop(['11', ...padding], padding, padding).trimEnd());
  expect(project.git('diff', '--unified=0').match(/^[+-] .*/gm)).toEqual(['+  30;']);
  const line = project.git('show', 'HEAD:shop.ts').split('\n').length;
  await run(project, { kind: 'absorb', placements: [{ path: 'shop.ts', line, commit: 'HEAD~' }] });
  expect(project.git('show', 'HEAD~:shop.ts')).toContain('30;');
  expect([project.git('status', '--short'), filesOf(project), subjects(project)]).toEqual([
    '',
    files,
    ['two', 'one', 'base'],
  ]);
});

test('a suggested split defines before it uses, and stops using before it removes', async () => {
  const project = sandbox.repository();
  project.commit('base', {
    'app.ts': file("import { old } from './z';\n", fn('main', 'old()'), fn('other', '1')),
    'z.ts': file(fn('old'), fn('kept')),
    'README.md': 'Shop\n',
  });
  project.commit('Use the new way', {
    'app.ts': file("import { fresh } from './y';\n", fn('main', 'fresh()'), fn('other', '2')),
    'y.ts': fn('fresh', '1'),
    'y.test.ts': "import { fresh } from './y';\nfresh();\n",
    'z.ts': fn('kept'),
    'README.md': 'New shop\n',
  });
  const plan = await tool(project, 'propose_plan', { operation: { kind: 'split', commit: 'HEAD' } });
  expect(plan.preview.breaks).toEqual([]);
  await approve(project, plan);
  expect(project.git('log', '--reverse', '--format=%s', '--name-only', 'HEAD@{1}~..').split(/\n+/)).toEqual([
    ...['Add fresh', 'y.test.ts', 'y.ts'],
    ...['Use the new way', 'app.ts'],
    ...['Remove old', 'z.ts'],
    ...['Change other', 'app.ts'],
    ...['Update README.md', 'README.md'],
  ]);
});

test('a direct request runs at once only if it is clean, unpublished and in place', async () => {
  const project = sandbox.repository();
  project.commit('base', { 'app.ts': fn('main') });
  project.git('switch', '--quiet', '--create', 'feature');
  const helper = project.commit('helper', { 'helper.ts': fn('helper') });
  const user = project.commit('user', {
    'app.ts': file("import { helper } from './helper';\n", fn('main', 'helper()')),
  });
  const other = project.commit('other', { 'other.ts': fn('other') });
  project.git('branch', 'lower', user);
  const needsCard = async (operation: Operation) =>
    (await proposeForPerson(await openRepository(project.root), operation)).needsCard;
  const reorder = (...ids: string[]) =>
    ({
      kind: 'rebase',
      onto: 'main',
      steps: ids.map((commit) => ({ commit, action: 'pick' as const })),
    }) as const;
  const drop = (commit: string): Operation => ({
    kind: 'rebase',
    onto: 'main',
    steps: [{ commit, action: 'drop' }],
  });

  for (const operation of [
    drop(user),
    reorder(other, helper, user),
    { kind: 'amend', commit: helper, message: 'new' } as const,
  ])
    expect(await needsCard(operation), JSON.stringify(operation)).toBe(false);
  for (const operation of [
    drop(helper),
    { kind: 'reset', target: 'HEAD', mode: 'soft' },
    { kind: 'rebase', onto: 'main', upstream: user },
  ] as const)
    expect(await needsCard(operation), JSON.stringify(operation)).toBe(true);
  const { preview } = await tool(project, 'propose_plan', { operation: reorder(user, other, helper) });
  expect(preview.verdicts).toEqual([
    { commit: user, works: 'no' },
    { commit: other, works: 'no' },
    { commit: helper, works: 'yes' },
  ]);
  project.git('update-ref', 'refs/remotes/origin/feature', helper);
  expect(await needsCard({ kind: 'amend', commit: helper, message: 'new' })).toBe(true);
});

test('a suggested split keeps an import with its former users, and a signature with its former callers', async () => {
  const project = sandbox.repository();
  const def = (head: string, body: string) => `def ${head}:\n    ${body}\n\n`;
  const kept = def('kept()', '"""Uses no ssl."""');
  project.commit('base', {
    'a.py': file(
      'import os\nimport ssl\n',
      kept,
      def('connect(host, proxy)', 'return host'),
      def('secure()', 'return ssl'),
    ),
    'b.py': file('from a import connect\n', def('old()', 'return connect(1, 2)'), kept),
  });
  project.commit('Simplify', {
    'a.py': file('import os\n', kept, def('connect(host)', 'return host'), def('secure()', 'return None')),
    'b.py': file('from a import connect\n', kept),
  });
  const { commits } = await suggestSplit(await openRepository(project.root), 'HEAD', { shared: false });
  expect(commits.map(({ paths, lines }) => [paths, lines?.flatMap(({ removed }) => removed)])).toEqual([
    [[], [2, 13]],
    [['b.py'], [8]],
  ]);
});
