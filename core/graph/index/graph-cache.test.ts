import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { callersOf, queryContext } from '../../../testing/graph';
import { sandbox } from '../../../testing/isolate';
import { openRepository } from '../../settings/trust';
import { indexRepository } from '../client';
import type { QueryContext } from '../query';
import { answerQuery } from './graph-cache';

const store = '.git/gitmanager/cache/graph.sqlite';
const target = { 'a.ts': 'export function f() {}' };
const caller = "import { f } from './a'; f()";

/** Indexes, and tells whether anything had to be parsed. */
async function parsesAnything(root: string): Promise<boolean> {
  let isParsing = false;
  const onProgress = () => {
    isParsing = true;
  };
  const graph = await queryContext(await openRepository(root), { onProgress }).graph();
  expect(callersOf(graph, 'f')).toEqual(['b.ts:1']);
  return isParsing;
}

test('every answer is for the files as they are, and a commit or the index keeps its own', async () => {
  const project = sandbox.repository();
  const commit = project.commit('First', { ...target, 'b.ts': caller });
  mkdirSync(project.path('empty'));
  const { graph } = queryContext(await openRepository(project.root));
  expect(await graph()).toBe(await graph());
  for (let round = 0; round < 20; round++) {
    project.write({ 'b.ts': round % 2 ? caller : caller.replace('; ', ';\n') });
    expect(callersOf(await graph(), 'f')).toEqual([round % 2 ? 'b.ts:1' : 'b.ts:2']);
  }
  project.write({ 'b.ts~': `\n\n${caller}` });
  renameSync(project.path('b.ts~'), project.path('b.ts'));
  expect(callersOf(await graph(), 'f')).toEqual(['b.ts:3']);
  project.write({ 'b.ts': null, 'empty/c.ts': caller.replace('./', '../') });
  expect(callersOf(await graph(), 'f')).toEqual(['empty/c.ts:1']);
  project.write({ '.git/info/exclude': 'empty' });
  expect(callersOf(await graph(), 'f')).toEqual([]);
  expect(callersOf(await graph({ commit }), 'f')).toEqual(['b.ts:1']);
  expect(callersOf(await graph('index'), 'f')).toEqual(['b.ts:1']);
});

test('a worktree reuses the index, and a copied or damaged one is built again', async () => {
  const project = sandbox.repository();
  project.commit('First', { ...target, 'b.ts': caller });
  const worktree = (name: string) => {
    project.git('worktree', 'add', '--detach', `../${name}`);
    return project.path(`../${name}`);
  };
  expect(await parsesAnything(project.root)).toBe(true);
  expect(await parsesAnything(worktree('second'))).toBe(false);
  cpSync(project.root, project.path('../copy'), { recursive: true });
  expect(await parsesAnything(project.path('../copy'))).toBe(true);
  writeFileSync(project.path(store), readFileSync(project.path(store)).fill(7, 200));
  expect(await parsesAnything(worktree('third'))).toBe(true);
  expect(await parsesAnything(worktree('fourth'))).toBe(false);
});

const callersOfF = async ({ graph }: QueryContext) => callersOf(await graph(), 'f');

test.each<[string, (file: string) => void]>([
  ['deleted', (file) => rmSync(file)],
  [
    'altered',
    (file) => {
      const database = new DatabaseSync(file);
      database.exec(`UPDATE entry SET json = replace(json, '"f"', '"g"')`);
      database.close();
    },
  ],
])('a query is answered though the store was %s after the graph was made', async (_, spoil) => {
  const project = sandbox.repository();
  project.commit('First', { ...target, 'b.ts': caller });
  const repository = await openRepository(project.root);
  await queryContext(repository).graph();
  await setImmediate();
  spoil(project.path(store));
  expect(await answerQuery(callersOfF, {}, repository)).toEqual(['b.ts:1']);
});

test('a query is answered when the store keeps losing its rows, and when none can be kept', async () => {
  const [losing, blocked] = [sandbox.repository('losing'), sandbox.repository('blocked')];
  for (const project of [losing, blocked]) project.commit('First', { ...target, 'b.ts': caller });
  const afterLoss = async ({ graph }: QueryContext) => {
    const made = await graph();
    await setImmediate();
    rmSync(losing.path(store));
    return callersOf(made, 'f');
  };
  expect(await answerQuery(afterLoss, {}, await openRepository(losing.root))).toEqual(['b.ts:1']);
  blocked.write({ '.git/gitmanager/cache': 'not a folder' });
  expect(await answerQuery(callersOfF, {}, await openRepository(blocked.root))).toEqual(['b.ts:1']);
});

test('a query does not answer from a graph in which another query met a loss', async () => {
  const project = sandbox.repository();
  project.commit('First', {
    'A.cs': 'partial class P { void G() { F(); } }',
    'B.cs': 'partial class P { void F() {} }',
  });
  const repository = await openRepository(project.root);
  (await queryContext(repository).graph()).symbolsIn('A.cs');
  await setImmediate();
  rmSync(project.path(store));
  const usesAfter =
    (pause: () => Promise<unknown>) =>
    async ({ graph }: QueryContext) => {
      const made = await graph();
      await pause();
      return made.usesIn('A.cs').map(({ name, confidence }) => [name, confidence]);
    };
  const [early, late] = [usesAfter(setImmediate), usesAfter(() => first)];
  const first: Promise<unknown> = answerQuery(early, {}, repository);
  expect(await Promise.all([first, answerQuery(late, {}, repository)])).toEqual(
    Array(2).fill([['F', 'certain']]),
  );
});

test("pruning spares a commit's graph that is in use, and drops what none is made from", async () => {
  const project = sandbox.repository();
  const commit = project.commit('First', { ...target, 'b.ts': caller });
  const { graph } = queryContext(await openRepository(project.root));
  const committed = await graph({ commit });
  const database = new DatabaseSync(project.path(store));
  database.exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 6000)
    INSERT INTO entry SELECT i, '', x'', 0 FROM n`);
  project.write({ 'b.ts': '' });
  await graph();
  expect(database.prepare('SELECT count(*) AS n FROM entry').get()?.n).toBeLessThan(20);
  database.close();
  expect(callersOf(committed, 'f')).toEqual(['b.ts:1']);
});

test('names and counts stay right when a change shifts the files that follow it', async () => {
  const project = sandbox.repository();
  const files = Array.from({ length: 400 }, (_, index) => [`m${index}.ts`, index % 100 ? '' : caller]);
  const first = project.commit('First', { ...target, ...Object.fromEntries(files), 'm3.ts': '\0' });
  const second = project.commit('Second', { 'm1.ts': null, 'm100.ts': null, 'm20a.test.ts': caller });
  const { graph } = queryContext(await openRepository(project.root));
  expect((await graph({ commit: first })).totals).toEqual({
    files: 400,
    symbols: 1,
    skipped: 1,
    testFiles: 0,
  });
  const after = await graph({ commit: second });
  expect(after.totals).toEqual({ files: 399, symbols: 1, skipped: 1, testFiles: 1 });
  expect(callersOf(after, 'f')).toEqual(['m0.ts:1', 'm200.ts:1', 'm20a.test.ts:1', 'm300.ts:1']);
});

test("a tool's graph lacks what the policy withholds, as soon as the rule is written", async () => {
  const project = sandbox.repository();
  project.commit('First', { ...target, 'b.ts': caller });
  const repository = await openRepository(project.root);
  const { graph } = queryContext(repository, { shared: true });
  expect(callersOf(await graph(), 'f')).toEqual(['b.ts:1']);
  project.write({ 'gitmanager.yaml': 'deny: ["b.ts"]' });
  expect(callersOf(await graph(), 'f')).toEqual([]);
  project.git('mv', 'b.ts', 'moved.ts');
  expect(callersOf(await graph(), 'f')).toEqual([]);
  expect(callersOf(await queryContext(repository).graph(), 'f')).toEqual(['moved.ts:1']);
});

test('the worker counts what it skips, can be cancelled, and writes nothing to the working tree', async () => {
  const project = sandbox.repository();
  project.commit('First', {
    ...target,
    'binary.ts': '\0',
    'min.js': 'f();'.repeat(2000),
    'huge.js': 'f()\n'.repeat(300_000),
  });
  const repository = await openRepository(project.root);
  const controller = new AbortController();
  const cancelled = indexRepository(repository, { signal: controller.signal });
  controller.abort();
  await expect(cancelled).rejects.toMatchObject({ name: 'AbortError' });
  expect(await indexRepository(repository, { rebuild: true })).toEqual({ files: 1, symbols: 1, skipped: 3 });
  expect(project.git('status', '--porcelain', '--ignored')).toBe('');
});

test('a commit with too many source files is refused before any is read', async () => {
  const project = sandbox.repository();
  const blob = project.gitBytes(['hash-object', '-w', '--stdin'], '').toString().trim();
  const treeOf = (entry: (index: number) => string) =>
    project
      .gitBytes(['mktree'], Array.from({ length: 501 }, (_, index) => entry(index)).join('\n'))
      .toString()
      .trim();
  const folder = treeOf((index) => `100644 blob ${blob}\t${index}.ts`);
  const commit = project.git(
    'commit-tree',
    '-m',
    'Huge',
    treeOf((index) => `040000 tree ${folder}\t${index}`),
  );
  await expect(queryContext(await openRepository(project.root)).graph({ commit })).rejects.toMatchObject({
    code: 'too_large',
    message: expect.stringContaining('251001 source files'),
  });
});

test("a commit's graph is the same whichever commit was asked about before", async () => {
  const project = sandbox.repository();
  const first = project.commit('First', { ...target, 'b.ts': caller, 'c.ts': caller, 'd.ts': caller });
  project.write({ 'c.ts': null, 'd.ts': null });
  symlinkSync('b.ts', project.path('c.ts'));
  const second = project.commit('Second', { '0.ts': caller, 'b.ts': `\n${caller}`, 'd.ts/notes.md': '' });
  const { graph } = queryContext(await openRepository(project.root));
  const pathsAt = async (commit) => (await graph({ commit })).paths();
  expect(await pathsAt(first)).toEqual(['a.ts', 'b.ts', 'c.ts', 'd.ts']);
  expect(await pathsAt(second)).toEqual(['0.ts', 'a.ts', 'b.ts']);
  expect(callersOf(await graph({ commit: second }), 'f')).toEqual(['0.ts:1', 'b.ts:2']);
  expect(await pathsAt(first)).toEqual(['a.ts', 'b.ts', 'c.ts', 'd.ts']);
});

test('a copy of a withheld file is withheld from the graph of the index while it is in conflict', async () => {
  const project = sandbox.repository();
  const secret = 'export function launchCodes() {}\n';
  project.commit('First', { 'gitmanager.yaml': 'deny: [private.ts]', 'private.ts': secret, 'a.ts': '' });
  project.git('switch', '-qc', 'other');
  project.commit('Other', { 'a.ts': 'other();' });
  project.git('switch', '-q', '-');
  project.commit('Copy', { 'a.ts': secret });
  expect(() => project.git('merge', 'other')).toThrow();

  const graph = await queryContext(await openRepository(project.root), { shared: true }).graph('index');

  expect([graph.paths(), graph.withheld]).toEqual([[], 2]);
});
