import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { gitmanager, launcher } from '../../testing/command-line';
import { sandbox } from '../../testing/isolate';
import { diverge, runUntilPause } from '../../testing/plans';

test('tool lists the tools and calls one, and cite checks what it cited', async () => {
  const project = sandbox.repository('项目 (副本)').write({ 'src/文件 (1).txt': 'one\ntwo\n' });
  const elsewhere = sandbox.folder('elsewhere');
  const run = (...args: string[]) => gitmanager(elsewhere, [...args, '--repo', project.path('src')]);
  expect((await gitmanager(elsewhere, ['tool'])).stdout).toMatch(/^read_file +Reads/m);

  const { text, citation } = (
    await run('tool', 'read_file', '{"path": "src/文件 (1).txt", "startLine": 2}')
  ).json();
  expect(text).toBe('two\n');
  expect((await run('cite', citation)).stdout).toMatch(/^current +src\/文件 \(1\).txt:2-2/);
  project.write({ 'src/文件 (1).txt': 'zero\none\ntwo\n' });
  expect((await run('cite', citation, '--json')).json()).toEqual({
    state: 'moved',
    path: 'src/文件 (1).txt',
    startLine: 3,
    endLine: 3,
  });
});

test('a refusal exits with 1, and wrong usage with 2', async () => {
  const project = sandbox.repository();
  const refused = await gitmanager(project, ['tool', 'read_file', '-'], { input: '{"path": "../x"}' });
  expect([refused.code, refused.json().error.code]).toEqual([1, 'path_refused']);
  const outside = await gitmanager(sandbox.folder('plain'), ['tool', 'get_status']);
  expect([outside.code, outside.json().error.code]).toEqual([1, 'not_a_repository']);
  expect(await gitmanager(project, ['cite', 'a.txt:3'])).toMatchObject({ code: 1, stdout: '' });
  for (const args of [
    ['tool', 'read_file', '{path}'],
    ['config', 'set', 'sharing.content'],
    ['frobnicate'],
  ]) {
    expect(await gitmanager(project, args)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('error'),
    });
  }
});

test("config keeps a repository's value over the global one, and refuses a wrong one", async () => {
  const [project, plain] = [sandbox.repository(), sandbox.folder('plain')];
  const key = 'assistant.maxSteps';
  await gitmanager(plain, ['config', 'set', '--global', key, '5']);
  await gitmanager(project, ['config', 'set', key, '7']);
  expect((await gitmanager(project, ['config', 'set', key, 'many'])).code).toBe(1);
  expect((await gitmanager(project, ['config', 'get', key])).stdout).toBe('7\n');
  expect((await gitmanager(plain, ['config', 'get', key, '--json'])).json()).toEqual({ key, value: 5 });
  expect((await gitmanager(project, ['config', 'unset', key])).stdout).toBe(`${key} = 5\n`);
  expect((await gitmanager(project, ['config', 'get', 'sharing'])).stderr).toContain('sharing.content');
});

test('trust shows a program, and only then lets it run', async () => {
  const project = sandbox.repository();
  const monitor = project.script('.git/monitor', 'touch .git/ran; exit 1');
  project.commit('Add', { 'a.txt': 'a\n' });
  project.git('config', 'core.fsmonitor', monitor);
  expect(await gitmanager(project, ['trust'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(monitor),
  });
  await gitmanager(project, ['tool', 'get_status']);
  expect(project.has('.git/ran')).toBe(false);
  expect((await gitmanager(project, ['trust', '--yes'])).stdout).toContain(monitor);
  await gitmanager(project, ['tool', 'get_status']);
  expect(project.has('.git/ran')).toBe(true);
});

test('doctor says what is missing, and fails only for what is broken', async () => {
  const project = sandbox.repository();
  const healthy = await gitmanager(project, ['doctor']);
  expect(healthy.code).toBe(0);
  expect(healthy.stdout).toMatch(/^ok +git +Git 2\.\d+/m);
  expect(healthy.stdout).toMatch(/^missing +model +No model is connected/m);

  const broken = await gitmanager(project.write({ 'gitmanager.yaml': '\ndenny: []\n' }), [
    'doctor',
    '--json',
  ]);
  expect(broken.code).toBe(1);
  expect(broken.json().checks).toContainEqual(
    expect.objectContaining({
      name: 'repository',
      state: 'failed',
      message: expect.stringContaining('line 2'),
    }),
  );
});

test('help is a command, and a misspelt command is named', async () => {
  const plain = sandbox.folder('plain');
  expect((await gitmanager(plain, ['help', 'cite'])).stdout).toMatch(/^Usage: gitmanager cite/);
  expect(await gitmanager(plain, ['explian', 'HEAD'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"explian" is neither a command nor a folder'),
  });
});

test('a command finishes when the reader of both its outputs has left', async () => {
  const project = sandbox.repository();
  project.commit('Add', { 'a.txt': 'a\n' });
  const child = spawn('node', [launcher, 'explain'], { cwd: project.root, env: project.env });
  child.stdout.destroy();
  child.stderr.destroy();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test.runIf(process.platform === 'linux')('a window that cannot start is a failure', async () => {
  expect(await gitmanager(sandbox.repository(), [], { env: { DISPLAY: 'none' } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('The window ended unexpectedly'),
  });
});

test('aborting a plan says where the edits made during its pause are kept', async () => {
  const { project } = diverge(sandbox.repository(), { conflict: true });
  const { id } = await runUntilPause(project, { kind: 'merge', source: 'main' });
  project.write({ 'shared.txt': 'half resolved\n' });
  const { stderr } = await gitmanager(project, ['plan', 'abort', id]);
  const [, entry] = /gitmanager journal files (\S+)"/.exec(stderr) ?? [];
  const kept = await gitmanager(project, ['journal', 'take', entry, 'shared.txt', '--print']);
  expect(kept.stdout, stderr + kept.stderr).toBe('half resolved\n');
});
