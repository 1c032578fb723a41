import { expect, test } from 'vitest';
import { jobsIn } from '../../../testing/jobs';
import { shop, shopFiles } from '../../../testing/shop';
import { getPlan } from '../../plans/queue';
import { findingsIn } from './findings';
import type { AssistantJob } from './job';
import { pullRequestIn } from './pull-request';

const taxed = shopFiles['src/price.ts'].replace('item: string', 'item: string, tax: number');
const asked = (job: AssistantJob) => ({ text: 'Do it', job });

test('with no model, a question in English or Chinese gets cited matches', async () => {
  const { answer } = await jobsIn(
    shop({
      'docs/运费.md': '# 说明\n\n运费按重量计算。\n',
      'src/net.ts': 'export class ByteStream {}\n',
      'CONTRIBUTING.md': '# Checks\n\nRun the tests:\n\n```sh\nnpm test # see src/net.ts:1\n```\n',
    }),
  );
  const { plain, citations, withoutModel } = await answer({ text: 'Where is the cart total worked out?' });
  expect(plain).toMatch(
    /^#### Best matches\n\n\[cart\.ts:8-\d+\] `Cart\.total` · `src\/`\n\n```ts\ntotal\(\)/,
  );
  expect([withoutModel, citations.every(({ verified }) => verified)]).toEqual([true, true]);
  const howToTest = await answer({ text: 'How do I run the tests?' });
  expect(howToTest.plain).toMatch(
    /^.*\n\n\[CONTRIBUTING\.md:1-7\]\n\n````md\n[^[]*\nnpm test # see src\/net\.ts:1\n```\n````/,
  );
  expect(howToTest.plain).not.toContain('ByteStream');
  expect((await answer({ text: '价格是在哪里定义的？' })).plain).toMatch(/^.*\n\n\[price\.ts:1-/);
  expect((await answer({ text: '运费怎么计算' })).plain).toMatch(/^.*\n\n\[运费\.md:1-3\]/);
  expect((await answer({ text: 'price in @src/server.ts' })).plain).not.toContain('cart.ts');
  expect((await answer({ text: 'Any $zebras (.*[?' })).plain).toBe('Nothing matches this question.');
  const subject = { kind: 'file', path: 'src/cart.ts', lines: { startLine: 9, endLine: 9 } } as const;
  for (const text of ['What is this?', 'What does this code do?'])
    expect((await answer({ text, subject })).plain).toMatch(/^.*\n\n\[price\.ts:1-/);
  await expect(answer({ text: 'Why?' })).rejects.toMatchObject({ code: 'model_unavailable' });
});

test('a project is introduced from its README and manifests, in the language asked for', async () => {
  const readme =
    '# Shop\n\n[![ci](https://example.test/b.svg)](x)\n\nSells [teapots](https://example.test).\n';
  const { answer, prepare } = await jobsIn(
    shop({ 'README.md': readme, 'package.json': '{ "name": "tea-shop" }\n' }),
  );
  expect((await answer(asked({ kind: 'introduce' }))).plain).toMatch(
    /> Sells teapots\. \[README.*Files: 6.*`package.json`/s,
  );
  const { text, context } = await prepare({ ...asked({ kind: 'introduce' }), language: 'zh-CN' });
  expect(text).toContain('Answer in Chinese');
  expect(context).toContain('tea-shop');
});

test('a call chain is followed from its outermost caller', async () => {
  const { answer, prepare } = await jobsIn(shop());
  const job = asked({ kind: 'chain', symbol: { name: 'price', path: 'src/price.ts', line: 1 } });
  expect((await answer(job)).plain).toContain(
    '1. `checkout` [server.ts:6]\n2. `Cart.total` [cart.ts:9]\n3. `price` [price.ts:1]',
  );
  expect((await prepare(job)).context).toContain('return order.total() + legacy();');
});

test('a line is traced to its commit and its hunk, though it has moved and its file was renamed', async () => {
  const project = shop();
  const filler = '// more\n'.repeat(20);
  project.commit('Charge tax\n\nThe law changed.', { 'src/price.ts': taxed });
  project.commit('Rename', { 'src/price.ts': null, 'src/cost.ts': taxed });
  project.write({ 'src/cost.ts': filler + taxed });
  const { answer, prepare } = await jobsIn(project);
  const why = (line: number) =>
    asked({ kind: 'why', path: 'src/cost.ts', lines: { startLine: line, endLine: line } });
  expect((await answer(why(21))).plain).toMatch(
    /Charge tax.*The law changed.*\[price\.ts:1-4\].*-export function price\(item: string\)/s,
  );
  expect((await answer(why(1))).plain).toBe('[cost.ts:1] is not committed yet, so it has no history.');
  const tools = (await prepare(why(21))).trace.map(({ tool }) => tool);
  expect(tools.slice(-3)).toEqual(['get_blame', 'get_commit', 'get_diff']);
});

test("a review's findings are the graph's risks, and a clean tree is refused", async () => {
  const project = shop();
  const { answer, prepare } = await jobsIn(project);
  const job = asked({ kind: 'review', changes: { kind: 'working' } });
  await expect(prepare(job)).rejects.toMatchObject({ message: 'No file changed.' });
  project.write({ 'src/price.ts': taxed });
  expect(findingsIn(await answer(job))).toMatchObject([
    { cited: { path: 'src/price.ts', startLine: 1 }, verified: true },
  ]);
});

test('a branch is described by its own commits, also after main was merged in', async () => {
  const project = shop({ '.github/pull_request_template.md': '## Checklist\n' });
  project.git('switch', '-c', 'feature/charge-tax');
  project.commit('Take a *tax*\n\nThe law changed.', { 'src/price.ts': taxed });
  project.git('switch', 'main');
  const from = project.commit('Unrelated', { 'other.txt': 'x\n' });
  project.git('switch', '-');
  project.git('merge', 'main');
  const to = project.commit('Document it', { 'tax.md': 'A fifth.\n' });
  const { answer, prepare } = await jobsIn(project);
  const job = asked({ kind: 'describe', branch: 'feature/charge-tax', from, to });
  const { title, body } = pullRequestIn(await answer(job));
  expect(title).toBe('Charge tax');
  expect(body).toMatch(
    /^#### Commits\n\n- Take a \\\*tax\\\*\n- Document it\n\n.*new signature \(src\/price\.ts:1\)/s,
  );
  const { context } = await prepare(job);
  expect(context).toMatch(/Checklist.*The law changed/s);
  expect(context).not.toContain('Unrelated');
});

test('changes are split into a plan that waits, with linked files together and secrets left out', async () => {
  const project = shop();
  const head = project.git('rev-parse', 'HEAD');
  project.write({
    'src/price.ts': taxed,
    'src/cart.ts': shopFiles['src/cart.ts'].replace("'tea'", "'tea', 5"),
    'docs/tax.md': 'A fifth.\n',
    '.env': 'PASSWORD=hunter2\n',
  });
  const { answer, repository } = await jobsIn(project);
  const { plans, plain } = await answer(asked({ kind: 'split' }));
  expect(await getPlan(repository, plans[0] ?? '')).toMatchObject({
    state: 'pending',
    operation: {
      commits: [
        { message: 'Update price, Cart.total', paths: ['src/price.ts', 'src/cart.ts'] },
        { message: 'Add docs/tax.md', paths: ['docs/tax.md'] },
      ],
    },
  });
  expect(plain).toMatch(/left out.*: 1$/);
  expect(project.git('rev-parse', 'HEAD')).toBe(head);
});
