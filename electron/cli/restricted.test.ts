import { expect, onTestFinished, test } from 'vitest';
import { startModel } from '../../testing/assistant';
import { gitmanager, launcher } from '../../testing/command-line';
import { sandbox } from '../../testing/isolate';
import { connectMcp } from '../../testing/mcp';
import { markers, pathWithoutGit } from '../../testing/programs';
import type { TestRepository } from '../../testing/sandbox';

function shop(): TestRepository {
  const project = sandbox.repository();
  project.commit('Add a login', { 'auth.ts': 'export function login() {}\n', 'README.md': '# Shop\n' });
  return project.write({ 'auth.ts': 'export function login() {}\nexport function start() { login(); }\n' });
}

async function serve(project: TestRepository, env = {}) {
  const args = [launcher, 'mcp', '--repo', project.root];
  const { client, call } = await connectMcp({ command: 'node', args, env: { ...sandbox.env, ...env } });
  onTestFinished(() => client.close());
  return call;
}

async function expectEveryRead(call: Awaited<ReturnType<typeof serve>>): Promise<void> {
  const answers: [string, Record<string, unknown>, string][] = [
    ['get_status', {}, '"unstaged":"modified"'],
    ['get_history', { path: 'auth.ts' }, 'Add a login'],
    ['get_commit', { rev: 'main' }, 'README.md'],
    ['get_diff', {}, '+export function start'],
    ['get_blame', { path: 'auth.ts' }, '{"line":2,"commit":null}'],
    ['get_branches', {}, '"current":true'],
    ['get_project_overview', {}, '# Shop'],
    ['read_many_files', { paths: ['*.ts'], rev: 'HEAD' }, 'export function login'],
    ['search_code', { query: 'START' }, '"line":2'],
    ['search_code', { query: 'shop', rev: 'HEAD' }, 'README.md'],
    ['find_code', { question: 'login' }, '"symbol":"login"'],
    ['get_callers', { symbol: 'login' }, '"symbol":"start"'],
    ['review_changes', {}, '"name":"start"'],
    ['list_plans', {}, '"plans":[]'],
  ];
  for (const [name, args, part] of answers) expect(JSON.stringify(await call(name, args))).toContain(part);
}

test("over MCP and the command line, a submodule's program runs only once it was shown and trusted", async () => {
  const { program, ran } = markers(sandbox);
  const [project, library] = [shop(), sandbox.repository('project/library')];
  library.commit('Start', { 'a.txt': 'a\n' });
  project.git('add', 'library');
  const call = await serve(project);
  expect(await call('get_status')).not.toHaveProperty('readOnly');

  library.git('config', 'core.fsmonitor', program('monitor'));
  await expectEveryRead(call);
  expect((await call('get_status')).readOnly).toContain('core.fsmonitor');
  const plan = await call('propose_plan', { operation: { kind: 'discard', paths: ['auth.ts'] } });
  const approval = await gitmanager(project, ['plan', 'approve', plan.id, '--yes', '--json']);
  expect(approval.json().error.code).toBe('untrusted');
  expect(ran()).toEqual([]);

  expect((await gitmanager(project, ['trust', '--yes'])).stdout).toContain('(in the submodule "library")');
  expect(await call('get_status')).not.toHaveProperty('readOnly');
  expect(ran()).toEqual(['monitor']);
});

test('with no Git, MCP reads everything and says how to install it, and takes it up once it is there', async () => {
  const { env, installGit } = pathWithoutGit(sandbox);
  const call = await serve(shop(), env);
  await expectEveryRead(call);
  expect((await call('get_status')).readOnly).toMatch(/not installed.*Install Git 2.38/);
  const discard = { operation: { kind: 'discard', paths: ['auth.ts'] } };
  expect((await call('propose_plan', discard)).error.code).toBe('git_missing');
  installGit();
  expect((await call('propose_plan', discard)).state).toBe('pending');
});

test('with a Git that is too old, the command line explains a commit and the assistant cites a file', async () => {
  const { env, folder } = pathWithoutGit(sandbox);
  folder.script('git', '[ "$1" = version ] && echo git version 2.20.1');
  const project = shop();
  const explained = await gitmanager(project, ['explain'], { env });
  expect(explained).toMatchObject({ code: 0, stdout: expect.stringContaining('login') });
  expect(explained.stderr).toMatch(/read-only. Git 2.20.1 is too old. Install Git/);

  const model = await startModel();
  model.will({ calls: [['read_file', { path: 'auth.ts' }]] }, { text: 'Here auth.ts:1.' });
  const asked = await gitmanager(project, ['ask', 'Who calls login?', '--json'], {
    env: { ...env, ...model.env },
  });
  expect(asked.json().citations).toMatchObject([{ verified: true }]);
});
