import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { writeSetting } from '../core/settings/settings';
import { startModel } from '../testing/assistant';
import { launcher } from '../testing/command-line';
import { sandbox } from '../testing/isolate';
import type { TestRepository } from '../testing/sandbox';
import { shop } from '../testing/shop';
import { type Area, GitManagerError, open, type Progress } from '.';

async function opened(project: TestRepository, folder = '', env = {}) {
  const repository = await open(project.path(folder), { program: launcher, env: { ...project.env, ...env } });
  onTestFinished(() => repository.close());
  return repository;
}

test('results come whole and in pages, with progress, and a refusal has a code and a hint', async () => {
  const long = `${'row\r\n'.repeat(450)}${'长 '.repeat(20_000)}\nlast\u2028line`;
  const many = Array.from({ length: 400 }, (_, index) => [`many/${'long-name-'.repeat(12)}${index}.txt`, '']);
  const project = shop({ 'long.txt': long, ...Object.fromEntries(many) });
  const repository = await opened(project, 'src');
  expect(repository.root).toBe(project.root);

  const progress: Progress[] = [];
  const [callers, commit] = await Promise.all([
    repository.call('get_callers', { symbol: 'legacy' }, { onProgress: (now) => progress.push(now) }),
    repository.call('get_commit', { rev: 'HEAD' }),
  ]);
  expect(callers.calls).toMatchObject([{ path: 'src/server.ts', line: 6, symbol: 'checkout' }]);
  expect(progress[0]).toEqual({ done: expect.any(Number), total: 4 });
  // MCP would end this page early.
  expect(commit.files.map(({ path }) => path)).toEqual(project.git('ls-files').split('\n'));

  const read = await Array.fromAsync(repository.pages('read_file', { path: 'long.txt' }));
  expect(read.map(({ text }) => text).join('')).toBe(long);
  const listed = await Array.fromAsync(repository.pages('glob', { pattern: 'many/*' }));
  expect(listed.map(({ paths }) => paths.length)).toEqual([200, 200]);

  const refusal = await repository.call('get_callers', { symbol: 'legac' }).catch((error) => error);
  expect(refusal).toBeInstanceOf(GitManagerError);
  expect(refusal).toMatchObject({
    code: 'not_found',
    hint: expect.stringContaining('legacy (src/price.ts:5)'),
  });

  for (const limit of [Number.NaN, Number.POSITIVE_INFINITY, 5n, () => 5]) {
    await expect(repository.call('get_history', { limit: limit as number })).rejects.toMatchObject({
      code: 'invalid_argument',
      message: expect.stringContaining('limit'),
    });
  }

  const fails = () => {
    throw new RangeError('the listener failed');
  };
  project.write({ 'src/more.ts': 'export const more = 1;\n' });
  await expect(repository.call('get_routes', {}, { onProgress: fails })).rejects.toThrow(RangeError);
  await expect(repository.call('get_status', {}, { signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: 'cancelled',
  });
  await repository.close();
  await expect(repository.call('get_status')).rejects.toMatchObject({ code: 'closed' });
});

test('it reads and proposes under the tools’ policy, and sees each change', async () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const project = shop({
    '.env': 'KEY=hidden\n',
    'gitmanager.yaml': 'deny:\n  - vault/**\n',
    'vault/open.ts': 'export function openVault() {}\n',
    'src/token.ts': `export const token = '${token}';\n`,
  });
  const repository = await opened(project);
  const [areas, stop] = [new Set<Area>(), new AbortController()];
  const watching = repository.watch((area) => areas.add(area), stop);
  const everyArea = ['config', 'files', 'index', 'plans', 'refs'];
  await expect.poll(() => [...areas].sort()).toEqual(everyArea);
  areas.clear();
  const codeOf = (call: Promise<unknown>) => call.catch(({ code }) => code);

  expect(await codeOf(repository.call('read_file', { path: '.env' }))).toBe('path_refused');
  expect(await codeOf(repository.call('list_functions', { path: 'vault/open.ts' }))).toBe('path_refused');
  expect(await codeOf(repository.call('explain_lines', { path: '.env', startLine: 1 }))).toBe('path_refused');
  const explained = await repository.call('explain_lines', { path: 'src/token.ts', startLine: 1 });
  expect(explained.answer).toContain('export const token');
  expect(explained.answer).not.toContain(token);

  const before = project.git('for-each-ref');
  const plan = await repository.call('propose_plan', {
    operation: { kind: 'reset', target: 'HEAD', mode: 'hard' },
  });
  expect(plan).toMatchObject({ state: 'pending', origin: 'sdk', summary: expect.any(String) });
  // @ts-expect-error There is no such tool.
  expect(await codeOf(repository.call('approve_plan', { id: plan.id }))).toBe('not_found');
  expect(project.git('for-each-ref')).toBe(before);

  project.commit('More', { 'more.txt': '' });
  writeSetting(null, 'sharing.content', false);
  expect(await codeOf(repository.call('list_functions', { path: 'src/cart.ts' }))).toBe('sharing_disabled');
  await expect.poll(() => [...areas].sort()).toEqual(everyArea);
  stop.abort();
  await expect(watching).resolves.toBeUndefined();
});

test('an editor gets a file’s functions, and why a line is there; the model is asked only on request, with consent', async () => {
  const [project, model] = [
    shop({ 'notes.txt': 'a\n', 'broken.ts': 'function one() {}\nfunction (' }),
    await startModel(),
  ];
  writeSetting(null, 'assistant.baseUrl', model.url);
  writeSetting(null, 'assistant.model', 'scripted');
  const repository = await opened(project);
  expect(await repository.call('list_functions', { path: 'src/price.ts' })).toMatchObject({
    functions: [
      { name: 'price', line: 1, endLine: 3 },
      { name: 'legacy', line: 5, endLine: 7 },
    ],
  });
  expect(await repository.call('list_functions', { path: 'notes.txt' })).toEqual({
    functions: [],
    notRead: 'unsupported',
  });
  expect((await repository.call('list_functions', { path: 'broken.ts' })).notRead).toBe('syntax_errors');

  const lines = { path: 'src/price.ts', startLine: 2 };
  const { answer, citations, ...rest } = await repository.call('explain_lines', lines);
  expect(answer).toMatch(/was last changed by.*Open the shop.*\+ {2}return item\.length/s);
  expect(citations.map(({ uri, verified }) => verified && answer.includes(uri))).toEqual([true, true]);
  expect(rest).toEqual({ withoutModel: true, model: 'scripted', notices: [] });
  await expect(repository.call('explain_lines', { ...lines, useModel: true })).rejects.toMatchObject({
    code: 'consent_required',
  });
  expect(model.requests).toEqual([]);

  model.will({ text: 'It prices by length, at src/price.ts:2.' });
  const allowed = await opened(project, '', model.env);
  expect(await allowed.call('explain_lines', { ...lines, useModel: true })).toMatchObject({
    answer: expect.stringContaining('It prices by length, at [price.ts:2]('),
    citations: [{ verified: true }],
    withoutModel: false,
  });
});

test('opening says what is wrong', async () => {
  const folder = sandbox.folder('plain');
  const failure = (program: string) => open(folder.root, { program }).catch((error) => error);
  folder.write({
    'old.mjs': `console.error('error: "sdk-server" is neither a command nor a folder.'); process.exit(2);`,
    'broken.mjs': `console.log('Hello'); console.error('libnss3.so is missing'); process.exit(127);`,
    'not-executable': readFileSync(launcher),
  });
  expect(await failure(launcher)).toMatchObject({
    code: 'not_a_repository',
    hint: expect.stringMatching(/\w/),
  });
  const damaged = sandbox.repository('damaged').write({ '.git/config': '[core' });
  await expect(opened(damaged)).rejects.toMatchObject({ output: expect.stringContaining('bad config line') });
  for (const [name, message] of [
    ['nowhere', /no GitManager at .*nowhere/],
    ['old.mjs', /too old/],
    ['broken.mjs', /exit status 127.*libnss3/s],
    ['not-executable', /did not start/],
  ] as const)
    expect(await failure(folder.path(name))).toMatchObject({
      code: 'not_installed',
      message: expect.stringMatching(message),
    });
});
