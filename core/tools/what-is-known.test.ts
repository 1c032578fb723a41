import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { propose } from '../../testing/plans';
import { pathsOf, tool } from '../../testing/tools';
import { declareEncoding } from '../changes/declare-encoding';
import { readOutline } from '../reader/diff-view/outline';
import { openRepository } from '../settings/trust';

test('in a library, product code comes first, tests are counted apart, and unread files are admitted', async () => {
  const use = "import { parse } from '../src/parse';\n";
  const route = (path: string) => `import express from 'express';\nexpress().get('${path}', () => {});\n`;
  const project = sandbox.repository();
  const first = project.commit('Add', {
    'benchmarks/main.js': `${use}parse();`,
    'examples/app.js': `${use}parse();\n${route('/demo')}`,
    'spec/parse.test.js': `${use}${"it('works', () => parse());\n".repeat(5)}${route('/test')}`,
    'src/parse.js':
      'export function parse() {}\nexport function shown() {}\nexport const show = () => shown();',
    'src/read.js': `${use}export const read = () => parse();\n${route('/real')}`,
    'src/page.ejs': '<%= shown() %>',
    'README.md': 'Call shown().',
  });
  const { calls, counts } = await tool(project, 'get_callers', { symbol: 'parse' });
  expect([calls[0], calls[1], calls.at(-1)]).toMatchObject([
    { symbol: 'read' },
    { role: 'test' },
    { role: 'benchmark' },
  ]);
  expect(counts).toEqual({ productCallers: 1, tests: 5, testFiles: 1, otherCallers: 2 });
  expect(await tool(project, 'get_impact', { symbol: 'parse' })).toMatchObject({
    tested: 'yes',
    totals: { productSymbols: 1, tests: 5, testFiles: 1 },
  });
  expect(pathsOf((await tool(project, 'get_routes')).routes)).toEqual([
    'src/read.js',
    'spec/parse.test.js',
    'examples/app.js',
  ]);
  const { entryPoints, centralSymbols } = await tool(project, 'get_project_overview');
  expect([pathsOf(entryPoints), centralSymbols[0].dependentFiles]).toEqual([['src/read.js'], 1]);

  const unresolved = { unreadFiles: [{ path: 'src/page.ejs', reason: 'unsupported' }], unreadCount: 1 };
  expect(await tool(project, 'get_impact', { symbol: 'shown' })).toMatchObject({
    tested: 'unknown',
    unresolved,
  });
  expect(await tool(project, 'get_call_path', { from: 'read', to: 'shown' })).toMatchObject({
    paths: [],
    unresolved,
  });
  expect((await tool(project, 'get_hotspots')).hotspots).toMatchObject([
    { name: 'shown', tested: 'unknown', why: expect.stringContaining('src/page.ejs') },
    { name: 'parse', tested: 'yes', dependents: 1 },
  ]);

  project.commit('Remove', { 'src/parse.js': null, 'src/page.ejs': null });
  const then = (name: string, args: object) => tool(project, name, { ...args, rev: 'HEAD~' });
  expect(await then('get_callers', { symbol: 'shown' })).toMatchObject({ totalCalls: 1, unresolved });
  expect((await then('find_symbol', { query: 'shown' })).symbols[0].citation).toContain(first);
  expect((await then('get_callees', { symbol: 'show' })).totalCalls).toBe(1);
  expect((await then('get_call_path', { from: 'read', to: 'parse' })).paths).toHaveLength(1);
  expect((await then('get_impact', { symbol: 'shown' })).totals.symbols).toBe(1);
});

test('a guessed encoding is flagged and can be overruled, and a declared one is indexed', async () => {
  const names = { 'windows-1251': 'мир', big5: '用戶', 'euc-kr': '사용' } as const;
  const cases = Object.entries(names).map(([encoding, name]) => ({
    path: `a [${encoding}].py`,
    encoding: encoding as keyof typeof names,
    name,
  }));
  const project = sandbox.repository();
  project.commit(
    'Add',
    Object.fromEntries(
      cases.map(({ path, encoding, name }) => [
        path,
        encode(`def f(a="${name}"): pass\ndef ${name}(): f()\n`, encoding),
      ]),
    ),
  );
  expect((await tool(project, 'find_symbol', { query: 'f' })).symbols).toMatchObject(
    Array(3).fill({ encodingUnsure: true }),
  );
  for (const { path, encoding, name } of cases) {
    expect((await tool(project, 'read_file', { path, encoding })).text).toContain(name);
    expect(pathsOf((await tool(project, 'search_code', { query: `def ${name}`, encoding })).matches)).toEqual(
      [path],
    );
    await declareEncoding(await openRepository(project.root), { path, encoding });
  }
  for (const { path, name } of cases) {
    for (const rev of [undefined, 'HEAD']) {
      const { symbols } = await tool(project, 'find_symbol', { query: name, rev });
      expect(symbols).toMatchObject([{ name, path, line: 2 }]);
      expect(symbols[0].encodingUnsure).toBeUndefined();
    }
  }
  expect((await tool(project, 'read_file', { path: cases[0]?.path, encoding: 'utf-16le' })).error.code).toBe(
    'invalid_argument',
  );
});

test('where a shallow clone ends, blame, diffs and picks say that history is cut', async () => {
  const origin = sandbox.repository('origin');
  const root = origin.commit('First', { 'a.txt': 'one\n' });
  const id = origin.commit('Second', { 'a.txt': 'one\ntwo\n' });
  const project = sandbox.clone(origin, 'shallow', '--no-local', '--depth=1');
  const cut = expect.stringContaining('history is cut');

  expect(await tool(project, 'get_blame', { path: 'a.txt' })).toMatchObject({
    note: cut,
    commits: [{ historyCut: true }],
  });
  expect(await tool(project, 'get_commit', { rev: 'HEAD' })).toMatchObject({ historyCut: cut, files: [] });
  expect((await tool(project, 'get_history')).note).toEqual(cut);
  for (const name of ['get_diff', 'review_changes'])
    expect((await tool(project, name, { rev: 'HEAD' })).error.message).toEqual(cut);
  for (const kind of ['revert', 'cherry-pick'] as const)
    await expect(propose(project, { kind, commits: [id] })).rejects.toThrow('history is cut');
  expect(
    await readOutline(await openRepository(project.root), { kind: 'commit', id, parent: 0 }),
  ).toMatchObject({ isHistoryCut: true, sections: [] });

  // Git now lists the real root as shallow, though nothing is missing.
  project.git('fetch', '--deepen=1');
  expect((await tool(project, 'get_diff', { rev: root })).files).toMatchObject([
    { path: 'a.txt', status: 'added' },
  ]);
});
