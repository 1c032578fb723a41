import { setTimeout as pause } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { shop, shopFiles } from '../../testing/shop';
import { pagesOf, sha256, tool } from '../../testing/tools';
import * as client from '../graph/client';
import { runQuery } from '../graph/client';
import { parseCitation } from '../schemas/citation';
import { openRepository } from '../settings/trust';

test('callers, callees, paths and impact follow a call through an interface, each cited at its line', async () => {
  const project = shop();

  const { calls, references } = await tool(project, 'get_callers', { symbol: 'price' });
  expect(calls).toMatchObject([{ symbol: 'total', container: 'Cart', line: 9, confidence: 'certain' }]);
  expect(parseCitation(calls[0].citation)).toMatchObject({
    path: 'src/cart.ts',
    startLine: 9,
    endLine: 9,
    sha256: sha256(shopFiles['src/cart.ts']),
  });
  expect(references[0]).toMatchObject({ path: 'src/server.ts', line: 9, kind: 'reference' });

  expect((await tool(project, 'get_callees', { symbol: 'checkout' })).calls).toMatchObject([
    { symbol: 'total', definedAt: 'src/cart.ts:4' },
    { symbol: 'legacy', path: 'src/server.ts', line: 6 },
  ]);
  expect((await tool(project, 'get_call_path', { from: 'checkout', to: 'price' })).paths).toMatchObject([
    [
      { from: 'checkout', symbol: 'total' },
      { from: 'Cart.total', symbol: 'price' },
    ],
  ]);
  const impact = await tool(project, 'get_impact', { symbol: 'price' });
  expect(impact.symbols).toContainEqual(
    expect.objectContaining({ name: 'checkout', depth: 2, confidence: 'certain' }),
  );
  expect(impact.tests).toMatchObject([{ path: 'src/cart.test.ts', distance: 2 }]);
  expect(impact.routes).toMatchObject([
    { method: 'POST', route: '/checkout', handler: { name: 'checkout' } },
  ]);
  expect((await tool(project, 'get_routes')).routes).toEqual(impact.routes);
  expect((await tool(project, 'get_project_overview')).centralSymbols.slice(0, 2)).toMatchObject([
    { name: 'Payable', dependentFiles: 2 },
    { name: 'price', dependentFiles: 2 },
  ]);
});

test('a script that nothing imports is an entry point', async () => {
  const project = shop({ 'main.ts': "import { price } from './src/price';\nprice('tea');\n" });
  expect((await tool(project, 'get_project_overview')).entryPoints).toContainEqual(
    expect.objectContaining({ path: 'main.ts', kind: 'file' }),
  );
});

test('a shared or mistyped name is answered with the choices, and no callers with what is unresolved', async () => {
  const project = shop({
    'old.js': 'export function price() {}\nexport const run = (any) => any.price();\n',
  });

  expect((await tool(project, 'get_callers', { symbol: 'price' })).error.message).toContain(
    'price (old.js:1), price (src/price.ts:1)',
  );
  expect((await tool(project, 'get_callers', { symbol: 'checko' })).error.hint).toContain(
    'checkout (src/server.ts:5)',
  );
  expect((await tool(project, 'find_symbol', { query: 'PRICE', path: 'src' })).symbols).toMatchObject([
    { name: 'price' },
    { name: 'prices' },
  ]);
  expect(await tool(project, 'get_callers', { symbol: 'price', path: 'old.js' })).toMatchObject({
    unresolved: { count: 1, uses: [{ path: 'old.js', line: 2 }] },
    note: expect.stringContaining('does not prove it unused'),
  });
});

test('every call is on exactly one page', async () => {
  const project = shop({ 'many.ts': `function step() {}\n${'step();\n'.repeat(70)}` });
  const pages = await pagesOf(project, 'get_callers', { symbol: 'step' });
  expect(pages.map(({ calls }) => calls.length)).toEqual([50, 20]);
  expect(pages[1].calls[0].line).toBe(52);
});

test('nothing of a denied file is in any answer', async () => {
  const project = shop({ 'gitmanager.yaml': 'deny: ["vault/**"]\n' });
  project.commit('Hide', {
    'vault/a.ts': "import { price } from '../src/price';\nexport const hunter2 = () => price('a');\n",
  });

  const answers = [
    await tool(project, 'find_symbol', { query: 'hunter' }),
    await tool(project, 'get_impact', { symbol: 'price' }),
    await tool(project, 'query_graph', { cypher: 'MATCH (s:Symbol) RETURN s.name' }),
    await tool(project, 'review_changes', { rev: 'HEAD' }),
  ];

  expect(JSON.stringify(answers)).not.toMatch(/hunter2|"error"/);
  expect(answers[3].withheld).toEqual([{ path: 'vault/a.ts', reason: 'denied' }]);
});

test('hotspots rank by the coverage report where there is one, and cycles leave out imports of types', async () => {
  const project = shop({
    'a.ts': "import { b } from './b';\nexport const a = () => b;\nexport interface A {}\n",
    'b.ts': "import { a } from './a';\nimport { c } from './c';\nexport const b = [a, c];\n",
    'c.ts': "import { A } from './a';\nexport let c: A;\n",
  });
  const scoreOf = async (wanted: string) =>
    (await tool(project, 'get_hotspots')).hotspots.find(({ name }: { name: string }) => name === wanted);
  const reached = await scoreOf('price');
  expect(reached).toMatchObject({ dependents: 2, changes: 1, coverage: null, testDistance: 2 });

  project.write({ 'coverage/lcov.info': 'SF:src/price.ts\nDA:2,0\nDA:6,4\nend_of_record\n' });
  const { hotspots, cycles } = await tool(project, 'get_hotspots');

  expect(hotspots[0]).toMatchObject({ name: 'price', coverage: 0, score: 100 });
  expect(reached.score).toBeLessThan(100);
  expect(hotspots.at(-1)).toMatchObject({ name: 'legacy', coverage: 1 });
  expect(cycles).toMatchObject([
    {
      fileCount: 2,
      imports: [
        { path: 'a.ts', line: 1 },
        { path: 'b.ts', line: 1 },
      ],
    },
  ]);
});

test('Cypher follows paths, and keeps to its limits', async () => {
  const project = shop({ 'odd, "name".ts': 'export const text = "a\\\\", other = \'"\';\n' });
  const ask = (cypher: string) => tool(project, 'query_graph', { cypher });

  expect(
    await ask(`MATCH (r:Route)-[:HANDLED_BY]->()-[:CALLS]->()<-[:OVERRIDES]-()-[:CALLS*1..2]->(s)
      MATCH (:Module {path: '.'})-[:CONTAINS]->(f)-[:DEFINES]->() RETURN r.route, s.name, f.path, count(*) AS n`),
  ).toEqual({
    columns: ['r.route', 's.name', 'f.path', 'n'],
    rows: [['/checkout', 'price', 'odd, "name".ts', 2]],
    truncated: false,
  });
  const numbers = await ask(
    'UNWIND range(1, 600) AS n RETURN n + 9007199254740990, [-9007199254740990 - n], n * 4294967296, 1.0 / (n - 1)',
  );
  expect(numbers).toMatchObject({ rows: { length: 500 }, truncated: true });
  expect([numbers.rows[0], numbers.rows[2]]).toEqual([
    [9007199254740991, [-9007199254740991], 4294967296, 'Infinity'],
    ['9007199254740993', ['-9007199254740993'], 12884901888, 0.5],
  ]);
  expect((await ask('MATCH (s:Nothing) RETURN s')).error.message).toContain('Nothing');
  expect((await ask('MATCH (s) DELETE s')).error.code).toBe('invalid_argument');
  // The engine is kept between queries. It must outlive a failed one, and never answer from another graph.
  const cypher = "MATCH (f:File) WHERE f.path STARTS WITH 'odd' RETURN count(*)";
  expect((await ask("RETURN CAST('x' AS INT64)")).error.code).toBe('invalid_argument');
  expect((await ask(cypher)).rows).toEqual([[1]]);
  project.write({ 'gitmanager.yaml': 'deny: [odd*]\n' });
  expect((await ask(cypher)).rows).toEqual([[0]]);
  const endless =
    'MATCH (a), (b), (c), (d), (e), (f), (g), (h), (i) WHERE a.line+b.line+c.line+d.line+e.line+f.line+g.line+h.line+i.line < 0 RETURN count(*)';
  await expect(
    runQuery(await openRepository(project.root), 'cypher', { cypher: endless, ms: 20 }, {}),
  ).rejects.toMatchObject({ code: 'too_large', message: expect.stringContaining('seconds') });
  expect((await ask('RETURN size(range(1, 2000000000))')).error).toMatchObject({
    code: 'too_large',
    message: expect.stringContaining('out of memory'),
  });
});

test("a command's review of a commit is given again with no graph, until a rule withholds a file", async () => {
  const project = shop();
  project.commit('Add', { 'vault/open.ts': 'export function openVault() {}\n' });
  // A file that was written within the clock's last tick is never trusted to be unchanged.
  const review = () => pause(30).then(() => tool(project, 'review_changes', { rev: 'HEAD' }));
  const first = await review();
  expect(first.symbols).toMatchObject([{ name: 'openVault' }]);
  const queries = vi.spyOn(client, 'runQuery');
  await expect
    .poll(async () => [queries.mockClear(), await review(), queries.mock.calls.length].slice(1), {
      timeout: 10_000,
    })
    .toEqual([first, 0]);
  queries.mockRestore();
  project.write({ 'gitmanager.yaml': 'deny: [vault/**]\n' });
  expect((await review()).symbols).toEqual([]);
});
