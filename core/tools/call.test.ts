import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { tool } from '../../testing/tools';
import { withWriteLock } from '../git/lock';
import { loadPolicy } from '../reader/policy/policy';
import { searchFiles } from '../reader/search/search';
import { openRepository } from '../settings/trust';
import { callTool } from './call';
import { readerTools } from './reader-tools';

test('at most two reads run at once, and one that is cancelled while it waits never starts', async () => {
  const repository = await openRepository(sandbox.repository().root);
  const [overview] = readerTools;
  const gate = Promise.withResolvers<void>();
  let [running, most] = [0, 0];
  const run = vi.spyOn(overview, 'call').mockImplementation(async () => {
    most = Math.max(most, ++running);
    await gate.promise;
    running--;
    return {};
  });
  onTestFinished(() => run.mockRestore());
  const waiting = new AbortController();
  const calls = [undefined, undefined, waiting.signal, undefined, undefined].map((signal) =>
    callTool(overview.name, {}, { repository, origin: 'cli', signal }),
  );
  await expect.poll(() => running, { timeout: 30_000 }).toBe(2);
  waiting.abort();
  gate.resolve();
  expect((await Promise.all(calls))[2]).toMatchObject({ error: { code: 'cancelled' } });
  expect([most, run.mock.calls.length]).toEqual([2, 4]);
});

test("a read waits neither for our write lock nor for Git's", async () => {
  const project = sandbox.repository();
  project.commit('Add', { 'a.txt': 'a\n' });
  project.write({ 'a.txt': 'b\n', '.git/index.lock': '' });
  await withWriteLock(await openRepository(project.root), async () => {
    expect((await tool(project, 'read_file', { path: 'a.txt' })).text).toBe('b\n');
    expect((await tool(project, 'get_diff')).files).toHaveLength(1);
  });
});

test('a search that runs out of time says so', async () => {
  const policy = await loadPolicy(await openRepository(sandbox.repository().write({ a: 'a\n' }).root), []);
  const search = {
    query: 'a',
    regex: false,
    caseSensitive: false,
    directory: '',
    include: [],
    rev: undefined,
    skip: 0,
  };
  expect(await searchFiles(policy, search, AbortSignal.abort())).toMatchObject({
    matches: [],
    scanLimited: true,
  });
});

test.each([
  ['read_file', { file: 'a' }, /path: missing.*"file".* are: path, startLine/],
  ['read_file', { path: 'src/a', startLine: '1' }, /^Invalid input: startLine: expected number /],
  ['read_file', { path: 'src' }, /src is a folder.*list_files/],
  ['read_file', { path: '.', rev: 'HEAD' }, /\. is a folder/],
  ['get_diff', { rev: 'HEAD~1..HEAD' }, /is a range.*from and to/],
  ['search_code', { query: 'a', include: '!*.md' }, /cannot leave any out/],
])('%s with %j names the cause and the next step', async (name, args, words) => {
  const project = sandbox.repository();
  project.commit('Add', { 'src/a': 'a\n' });
  const { error } = await tool(project, name, args);
  expect(`${error.message} ${error.hint}`).toMatch(words);
});

test.runIf(process.platform === 'linux')(
  'a name that is not UTF-8 is never passed over in silence',
  async () => {
    const project = sandbox.repository();
    const location = Buffer.concat([Buffer.from(project.path('caf')), Buffer.from([0xe9])]);
    const path = 'caf\uFFFD';
    const unread = [{ path, reason: 'unavailable' }];
    writeFileSync(location, 'one\n');
    project.commit('Add');
    writeFileSync(location, 'one\ntwo\n');
    for (const rev of [undefined, 'HEAD']) {
      expect((await tool(project, 'read_file', { path, rev })).error.message).toContain('not valid UTF-8');
      expect(await tool(project, 'search_code', { query: 'one', rev })).toMatchObject({
        matches: [],
        unsearched: unread,
      });
      expect(await tool(project, 'get_diff', { rev })).toMatchObject({ files: [], withheld: unread });
    }
  },
);

test('a wrong name is answered with the tools that are offered, and no others', async () => {
  const { error } = await tool(sandbox.repository(), 'edit_file');
  expect(error.hint).toContain('propose_plan');
  expect(error.hint).not.toContain('propose_edit');
});
