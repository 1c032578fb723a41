import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { gitmanager, launcher } from '../../testing/command-line';
import { sandbox } from '../../testing/isolate';
import type { TestRepository } from '../../testing/sandbox';

async function connect(projects: TestRepository[], script = launcher) {
  const client = new Client({ name: 'test', version: '1' });
  const { DISPLAY: _display, ...env } = sandbox.env;
  const args = [script, 'mcp', ...projects.flatMap(({ root }) => ['--repo', root])];
  await client.connect(new StdioClientTransport({ command: 'node', args, env, cwd: sandbox.home }));
  onTestFinished(() => client.close());
  // From here on the client holds every result to its tool's output schema.
  const { tools } = await client.listTools();
  async function call(name: string, args: Record<string, unknown> = {}, signal?: AbortSignal) {
    const { content, structuredContent, isError } = await client.callTool(
      { name, arguments: args },
      undefined,
      { signal },
    );
    const result = JSON.parse((content as [{ text: string }])[0].text);
    expect(structuredContent).toEqual(isError ? undefined : result);
    expect(Boolean(isError)).toBe('error' in result);
    return result;
  }
  return { tools, call };
}

const contentCalls = {
  get_project_overview: {},
  list_files: {},
  search_code: { query: 'LoginService' },
  read_file: { path: 'auth.ts' },
  get_diff: { rev: 'HEAD' },
  get_blame: { path: 'auth.ts' },
  find_symbol: { query: 'Login' },
  review_changes: { rev: 'HEAD' },
  get_routes: {},
  get_hotspots: {},
  query_graph: { cypher: 'MATCH (s:Symbol) RETURN s' },
};
const metadataCalls = { get_status: {}, get_history: {}, get_commit: { rev: 'HEAD' }, get_branches: {} };

test('serves every reading tool from under 项目 (副本), and obeys the sharing switch at its next call', async () => {
  const app = sandbox.folder('项目 (副本)/GitManager');
  const installed = join(launcher, '../..');
  for (const name of ['scripts', 'out/main', 'package.json', 'package-lock.json']) {
    cpSync(join(installed, name), app.path(name), { recursive: true });
  }
  symlinkSync(join(installed, 'node_modules'), app.path('node_modules'), 'junction');
  const project = sandbox.repository('项目 (副本)/商店');
  project.commit('Add', { 'auth.ts': 'class LoginService {}\n', 'README.md': '# 商店\n', '.env': 'KEY=1\n' });
  const { tools, call } = await connect([project], app.path('scripts/gitmanager.mjs'));

  for (const [name, args] of Object.entries({ ...contentCalls, ...metadataCalls })) {
    expect(tools.find((tool) => tool.name === name)).toMatchObject({
      annotations: { readOnlyHint: true },
      outputSchema: { type: 'object' },
    });
    expect((await call(name, args)).error).toBeUndefined();
  }
  expect((await call('read_file', { path: 'README.md' })).text).toBe('# 商店\n');
  expect((await call('read_file', { path: '.env' })).error.code).toBe('path_refused');
  expect((await call('read_file', { path: 7 })).error.code).toBe('invalid_argument');
  expect((await call('approve')).error.code).toBe('not_found');

  await gitmanager(project, ['config', 'set', 'sharing.content', 'false']);
  for (const [name, args] of Object.entries(contentCalls)) {
    expect((await call(name, args)).error.code).toBe('sharing_disabled');
  }
  for (const [name, args] of Object.entries(metadataCalls))
    expect((await call(name, args)).error).toBeUndefined();
});

test('serves the repositories that it was started on, and no other', async () => {
  const [shop, blog, other] = ['shop', 'blog', 'other'].map((name) =>
    sandbox.repository(name).write({ name }),
  );
  const { tools, call } = await connect([shop, blog]);
  expect(tools[0]?.inputSchema.properties?.repo).toMatchObject({ enum: ['shop', 'blog'] });
  expect((await call('list_repositories')).repositories).toMatchObject([
    { root: shop.root },
    { root: blog.root },
  ]);
  const read = (repo?: string) => call('read_file', { path: 'name', repo });
  expect([await read(), await read('blog'), await read(blog.root)].map(({ text }) => text)).toEqual([
    'shop',
    'blog',
    'blog',
  ]);
  expect((await read(other.root)).error.code).toBe('path_refused');
  blog.write({ '.': null });
  expect((await read('blog')).error.message).toBe(`The folder ${blog.root} no longer exists.`);
});

test('cancelling a call ends the programs that it started', async () => {
  const project = sandbox.repository();
  project.commit('Add', { 'a.txt': 'a\n', '.gitattributes': '*.txt filter=slow\n' });
  const marks = sandbox.folder('marks');
  const filter = marks.script(
    'filter',
    `cd "${marks.root}"; trap 'touch ended; exit' TERM; touch started; sleep 60 & wait`,
  );
  project.write({ 'a.txt': 'longer\n' }).git('config', '--global', 'filter.slow.clean', filter);
  const { call } = await connect([project]);
  const controller = new AbortController();
  const cancelled = expect(call('get_diff', {}, controller.signal)).rejects.toThrow();
  await expect.poll(() => marks.has('started'), { timeout: 30_000 }).toBe(true);
  controller.abort();
  await cancelled;
  await expect.poll(() => marks.has('ended'), { timeout: 30_000 }).toBe(true);
  expect((await call('get_history')).commits).toHaveLength(1);
});

test('ends when its input does, and does not start outside a repository', async () => {
  expect(await gitmanager(sandbox.repository(), ['mcp'])).toMatchObject({ code: 0, stdout: '' });
  expect(await gitmanager(sandbox.folder('plain'), ['mcp'])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('is not a Git repository'),
  });
});
