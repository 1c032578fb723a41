import { describe, expect, test } from 'vitest';
import { gitmanager } from '../../testing/command-line';
import { allowEdits, replace } from '../../testing/edits';
import { sandbox } from '../../testing/isolate';
import type { TestRepository } from '../../testing/sandbox';
import { refusalOf, tool } from '../../testing/tools';
import { approvePlan } from '../plans/approve';
import { resumePlan } from '../plans/resume';
import type { RequestedEdit } from '../schemas/edit';
import { writeSetting } from '../settings/settings';
import { openRepository } from '../settings/trust';

const path = 'private/notes.txt';
const hidden = 'only for the board';

/** `old` and `main` conflict in `a.txt`. */
function start() {
  const project = sandbox.repository();
  project.commit('Start', { 'a.txt': 'a\n' });
  project.git('switch', '--create', 'old');
  project.commit('Theirs', { 'a.txt': 'b\n' });
  project.git('switch', 'main');
  project.commit('Ours', { 'a.txt': 'c\n' });
  return project;
}

async function isReadable(project: TestRepository): Promise<boolean> {
  const results = [
    await tool(project, 'read_file', { path }),
    await tool(project, 'search_code', { query: 'board' }),
    await tool(project, 'find_code', { question: 'board' }),
  ].map((result) => JSON.stringify(result).includes(hidden));
  expect(new Set(results).size).toBe(1);
  return results.includes(true);
}

async function run(project: TestRepository, operation: object) {
  const { id } = await tool(project, 'propose_plan', { operation });
  return approvePlan(await openRepository(project.root), id);
}

describe.each([
  ['gitmanager.yaml', 'deny: [private/**]\n'],
  ['.gitignore', 'private/\n'],
  ['private/.gitignore', 'notes.txt\n'],
])('a rule in %s', (file, rule) => {
  /** The denied file is in every commit, and the ignored one in none. */
  function withPrivateFile(isCommitted: boolean) {
    const isDenied = file === 'gitmanager.yaml';
    if (isDenied) sandbox.repository().write({ [path]: hidden });
    const project = start();
    project.commit('Make room for rules', { [file]: '' });
    project.write({ [file]: rule, [path]: hidden });
    if (isCommitted) project.commit('Add the rule');
    return project;
  }

  test('holds on an older branch and after a reset, until it is removed where it is', async () => {
    const project = withPrivateFile(true);
    project.git('switch', 'old');
    expect(await isReadable(project)).toBe(false);
    project.git('switch', 'main');
    project.git('branch', 'stale');
    expect(await isReadable(project.write({ [file]: '' }))).toBe(true);
    project.git('commit', '--all', '--message=Remove the rule');
    expect(await isReadable(project)).toBe(true);
    project.git('branch', '--delete', 'stale');
    project.git('switch', 'old');
    expect(await isReadable(project)).toBe(true);

    project.commit('Add it here', { [file]: rule });
    project.git('reset', '--hard', 'HEAD~1');
    expect(await isReadable(project)).toBe(false);
  });

  test('that is not committed holds while a plan is paused, and goes when a person deletes it', async () => {
    const project = withPrivateFile(false);
    const plan = await run(project, { kind: 'rebase', onto: 'old' });
    expect([plan.state, project.has(file), project.has(path)]).toEqual(['paused', false, true]);
    expect(await isReadable(project)).toBe(false);
    await resumePlan(await openRepository(project.root), plan.id, 'abort');
    expect(project.read(file)).toBe(rule);
    expect(await isReadable(project.write({ [file]: '' }))).toBe(true);
  });

  test('holds in a stash', async () => {
    const project = withPrivateFile(false);
    project.git('stash', '--include-untracked', '--', file);
    expect(await isReadable(project.write({ [path]: hidden }))).toBe(false);
  });
});

test('a rule holds in a rebase that was begun in a terminal, committed or stashed by it', async () => {
  const project = start();
  project.commit('Add a rule', { 'gitmanager.yaml': 'deny: [one/**]\n' });
  project.write({ 'gitmanager.yaml': 'deny: [one/**, two/**]\n' }).gitStops('rebase', '--autostash', 'old');
  project.write({ 'one/a': hidden, 'two/a': hidden });
  for (const denied of ['one/a', 'two/a'])
    expect(await refusalOf(project, 'read_file', { path: denied })).toBe('path_refused');
});

test('an uncommitted rule outlives a hard reset, but not a discard that names its file', async () => {
  const project = start();
  project.commit('Add', { 'gitmanager.yaml': '', [path]: hidden });
  const rule = { 'gitmanager.yaml': 'deny: [private/**]\n' };
  await run(project.write(rule), { kind: 'discard', paths: ['gitmanager.yaml'] });
  expect(await isReadable(project)).toBe(true);
  await run(project.write(rule), { kind: 'reset', target: 'HEAD', mode: 'hard' });
  expect(await isReadable(project)).toBe(false);
});

test('an edit of a .gitignore waits for a person, even where edits run by themselves', async () => {
  const project = start().write({ '.gitignore': 'private/\n' });
  const { propose, card } = await allowEdits(project, { 'edits.approval': 'auto' });
  const modeFor = async (edit: RequestedEdit) => (await card(await propose([edit], 'assistant'))).approval;
  expect(await modeFor(replace('a.txt', 'c', 'd'))).toBe('auto');
  expect(await modeFor(replace('.gitignore', 'private/', 'other/'))).toBe('plan');
});

test('a person sees where a rule holds from, and can forget it', async () => {
  const project = start();
  project.commit('Add a rule', { 'gitmanager.yaml': 'deny: [private/**]\n' });
  project.git('switch', 'old');
  project.write({ [path]: hidden });
  expect((await gitmanager(project, ['rules'])).stdout).toContain('deny: private/**  (on the branch main)');
  expect((await gitmanager(project, ['rules', 'forget', 'private/**', '--yes'])).code).toBe(0);
  expect(await isReadable(project)).toBe(true);
  project.git('switch', 'main');
  expect(await isReadable(project)).toBe(false);

  writeSetting(await openRepository(project.root), 'plans.windowOnly', true);
  expect((await gitmanager(project, ['rules', 'forget', '--yes'])).stderr).toContain('plans.windowOnly');
});
