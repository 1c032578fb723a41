import { expect, test } from 'vitest';
import { queryContext } from '../../../testing/graph';
import { sandbox } from '../../../testing/isolate';
import type { TestRepository } from '../../../testing/sandbox';
import { inEnglish } from '../../schemas/message';
import { openRepository } from '../../settings/trust';
import type { GraphSource } from '../query';
import { queries } from './table';
import { findUnreadFiles } from './unread';

async function unread(project: TestRepository, source: GraphSource, names: string[], shared = false) {
  const context = queryContext(await openRepository(project.root), { shared });
  const found = await findUnreadFiles(context, { graph: await context.graph(source), source }, names);
  return Array.from(found.values(), (files) =>
    files.map(({ path, reason }) => `${path} ${reason}`.trim()).sort(),
  );
}

test('every kind of file that names a symbol and was not read whole is admitted, in each source tree', async () => {
  const project = sandbox.repository();
  const commit = project.commit('Add', {
    'a.js': 'export function total() {}\ntotal();',
    'broken.js': `${'function fine() {}\n'.repeat(9)}let = = total(;`,
    'bundle.js': `total();${'a();'.repeat(1000)}`,
    'huge.js': `// total\n${' '.repeat(1024 ** 2)}`,
    'page.html': '{{ cart.total }}',
    'job.ps1': Buffer.from('\uFEFFtotal', 'utf16le'),
    'other.lua': 'subtotal(); total_sum(); tax()',
    'CHANGELOG.md': 'Added `total`.',
  });
  const total = [
    'CHANGELOG.md prose',
    'broken.js syntax_errors',
    'bundle.js minified',
    'huge.js too_large',
    'job.ps1 unsupported',
    'page.html unsupported',
  ];
  project.write({ 'other.lua': '', 'new.yaml': 'run: tax' });
  for (const source of ['index', { commit }] as const)
    expect(await unread(project, source, ['total', 'tax', 'none'])).toEqual([
      total,
      ['other.lua unsupported'],
      [],
    ]);
  expect(await unread(project, 'working', ['total', 'tax'])).toEqual([total, ['new.yaml unsupported']]);
});

test('a withheld file gives the same answer whether or not it has the word, and so does a secret', async () => {
  const project = sandbox.repository().write({
    'gitmanager.yaml': 'deny: ["vault/**"]\n',
    'vault/page.html': 'total',
    '.env': 'A=total',
    'app.ini': 'password = Zq7hT2pLw9xK\n',
  });
  const names = ['total', 'absent', 'Zq7hT2pLw9xK'];
  expect(await unread(project, 'working', names, true)).toEqual(names.map(() => ['withheld']));
});

test('what a partial clone lacks is admitted, and is not fetched', async () => {
  const origin = sandbox.repository('origin');
  const commit = origin.commit('Old', { 'page.html': 'total' });
  origin.commit('New', { 'page.html': 'nothing' });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const project = sandbox.clone(origin, 'partial', '--no-local', '--filter=blob:none');
  expect(await unread(project, { commit }, ['total'])).toEqual([['page.html unreadable']]);
});

test('a committed copy of a dependency is neither parsed nor admitted, but a package called vendor is parsed', async () => {
  const project = sandbox.repository();
  project.commit('Add', {
    'vendor/example.com/lib/a.go': 'package lib\nfunc Total() {}',
    'node_modules/lib/a.js': 'export function Total() {}',
    'internal/vendor/billing/a.go': 'package billing\nfunc Total() {}',
  });
  const graph = await queryContext(await openRepository(project.root)).graph();
  expect(graph.symbolsNamed('Total').map(({ path }) => path)).toEqual(['internal/vendor/billing/a.go']);
  expect(await unread(project, 'working', ['Total'])).toEqual([[]]);
});

test('a review says that it did not check a changed copy of a dependency', async () => {
  const project = sandbox.repository();
  const path = 'vendor/example.com/lib/a.go';
  const from = project.commit('Add', { [path]: 'package lib\nfunc Total() {}' });
  const to = project.commit('Upgrade', { [path]: 'package lib', 'vendor/example.com/lib/LICENSE': 'Free\n' });
  const context = queryContext(await openRepository(project.root));

  const review = await queries.review(context, { comparison: { kind: 'commits', from, to } });

  expect(review.notChecked).toEqual([{ reason: 'installed', paths: [path], pathCount: 1 }]);
  expect(review.uncovered).toContainEqual({ path, status: 'modified', reason: 'skipped' });
});

test('a symbol that is not found may be in a copy of a dependency, and the answer says so', async () => {
  const project = sandbox.repository();
  const before = project.commit('Add', { 'a.go': 'package a\nfunc Totals() {}' });
  const after = project.commit('Copy', { 'vendor/example.com/lib/a.go': 'package lib\nfunc Total() {}' });
  const context = queryContext(await openRepository(project.root));
  const noteOn = async (query: string, commit?: string) =>
    inEnglish(await queries.findSymbols(context, { query, commit })).note;

  for (const commit of [undefined, after]) expect(await noteOn('Total', commit)).toContain('in vendor');
  expect([await noteOn('Total', before), await noteOn('Totals')]).toEqual([undefined, undefined]);
  const refusal = await queries.callers(context, { symbol: 'Total' }).catch((error) => error.toJSON());
  expect(JSON.stringify(inEnglish(refusal))).toMatch(/even in vendor.*similar names: Totals/);
});

test('a review admits a deleted file that it could not read, and counts the files past its list', async () => {
  const project = sandbox.repository();
  const from = project.commit('Add', { 'huge.js': `function total() {}${' '.repeat(1024 ** 2)}` });
  const pages = Object.fromEntries(Array.from({ length: 202 }, (_, page) => [`${page}.html`, `${page}`]));
  const to = project.commit('Change', { ...pages, 'huge.js': null });
  const context = queryContext(await openRepository(project.root));

  const review = await queries.review(context, { comparison: { kind: 'commits', from, to } });

  expect(review.notChecked).toEqual([{ reason: 'too_large', paths: ['huge.js'], pathCount: 1 }]);
  expect([review.uncovered.length, review.moreUncovered]).toEqual([200, 3]);
});

test('an unread test that names the farthest of many callers makes a function’s tests unknown', async () => {
  const chain = Array.from({ length: 120 }, (_, at) => `function step${at + 1}() { step${at}(); }`);
  const project = sandbox
    .repository()
    .write({ 'a.js': ['function step0() {}', ...chain].join('\n'), 'run.lua': 'step120()' });
  const context = queryContext(await openRepository(project.root));
  const tested = async () => (await queries.impact(context, { symbol: 'step0', depth: 1 })).tested;

  expect(await tested()).toBe('no');
  project.write({ 'tests/run.lua': 'step120()' });
  expect(await tested()).toBe('unknown');
});
