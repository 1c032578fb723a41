import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { twentyLines } from '../../testing/lines';
import { stateOf, undoLast } from '../../testing/plans';
import type { TestRepository } from '../../testing/sandbox';
import { openRepository } from '../settings/trust';
import { createStash } from './create-stash';
import { applyStash } from './stashes';

function started(): TestRepository {
  const project = sandbox.repository();
  project.commit('Start', { a: twentyLines(), b: 'b\n' });
  return project;
}

async function stash(project: TestRepository, paths?: string[]) {
  await createStash(await openRepository(project.root), { message: '', untracked: false, paths });
}

async function pop(project: TestRepository) {
  return applyStash(await openRepository(project.root), project.git('rev-parse', 'stash'), true);
}

test('an edit that status hides outlives a stash', async () => {
  const project = started();
  project.git('update-index', '--assume-unchanged', 'b');
  await stash(project.write({ a: 'edited\n', b: 'hidden\n' }));
  expect([project.read('a'), project.read('b')]).toEqual([twentyLines(), 'hidden\n']);
});

test.each<[string, (project: TestRepository) => unknown, string[]]>([
  ['a staged deletion', (project) => project.git('rm', 'b'), ['b']],
  ['a staged rename', (project) => project.git('mv', 'a', 'c'), ['c']],
  [
    'a folder in a file’s place',
    (project) => project.write({ b: null }).write({ 'b/inner': 'new\n' }),
    ['b'],
  ],
])('%s is stashed, and Git gives it back', async (_, change, paths) => {
  const project = started();
  const clean = stateOf(project);
  change(project);
  const before = stateOf(project);
  await stash(project, paths);
  expect({ ...stateOf(project), stashes: '' }).toEqual(clean);
  project.git('stash', 'pop', '--index');
  expect(stateOf(project)).toEqual(before);
});

test('a stash holds only the chosen files, even one that is only intended to be added', async () => {
  const project = started().write({ a: 'staged\n', new: 'new\n' });
  project.git('add', 'a');
  project.git('add', '--intent-to-add', 'new');
  const before = stateOf(project);
  await stash(project, ['new']);
  expect([project.git('stash', 'show', '--name-only'), project.git('status', '-s')]).toEqual(['new', 'M  a']);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('a merge is not emptied into a stash', async () => {
  const project = started();
  project.git('switch', '-c', 'side');
  project.commit('Side', { b: 'side\n' });
  project.git('switch', 'main');
  project.git('merge', '--no-ff', '--no-commit', 'side');
  await expect(stash(project)).rejects.toMatchObject({ code: 'invalid_state' });
  expect(project.git('status', '-s')).toBe('M  b');
});

test.each([
  ['an ignored file', { added: 'newer\n', '.git/info/exclude': 'added\n' }],
  ['an untracked file', { untracked: 'newer\n' }],
  ['an edit', { b: 'newer\n' }],
])('with %s in its way, no part of a stash is applied', async (_, files) => {
  const project = started().write({ added: 'old\n', untracked: 'old\n', b: 'old\n' });
  project.git('add', 'added');
  project.git('stash', '--include-untracked');
  const before = stateOf(project.write(files));
  await expect(pop(project)).rejects.toMatchObject({ code: 'conflict' });
  expect(stateOf(project)).toEqual(before);
});

test('applying a stash to a file that was renamed since is undone', async () => {
  const project = started();
  project.write({ a: twentyLines({ 3: 'stashed' }) }).git('stash');
  project.commit('Rename', { a: null, c: twentyLines() });
  const before = stateOf(project);
  await pop(project);
  expect(project.read('c')).toContain('stashed');
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

function stashedThenCommitted(stashed: string, committed: Record<string, string>) {
  const project = started().write({ b: 'edited\n', [stashed]: 'stashed\n', other: 'other\n' });
  project.git('stash', '--include-untracked');
  project.commit('Since', committed);
  return { project, before: stateOf(project) };
}

test.each([
  ['alike', 'stashed\n', false, ' M b\n?? other'],
  ['different', 'committed\n', true, 'M  b\nAA new\n?? other'],
])(
  'a stash whose untracked file is committed now, and %s, is applied whole',
  async (_, text, conflicted, status) => {
    const { project, before } = stashedThenCommitted('new', { new: text });
    expect(await pop(project)).toEqual({ conflicted });
    expect([project.git('status', '-s'), project.git('stash', 'list') !== '']).toEqual([status, conflicted]);
    expect(project.read('new')).toContain('stashed');
    await undoLast(project);
    expect(stateOf(project)).toEqual(before);
  },
);

test.each([
  ['new', 'new/inner'],
  ['new/inner', 'new'],
])('a stash with an untracked %s is not applied at all once %s is committed', async (stashed, committed) => {
  const { project, before } = stashedThenCommitted(stashed, { [committed]: 'committed\n' });
  await expect(pop(project)).rejects.toMatchObject({ code: 'conflict', output: committed });
  expect(stateOf(project)).toEqual(before);
});

const ownStash = async (project: TestRepository) =>
  createStash(await openRepository(project.root), { message: '', untracked: true });
const gitStash = async (project: TestRepository) => project.git('stash', '--include-untracked');

test.each([
  ['our', 'b\n', ownStash],
  ['our', 'edited\n', ownStash],
  ["Git's", 'b\n', gitStash],
  ["Git's", 'edited\n', gitStash],
])('%s stash gives back a file that left only the index, and holds %j', async (_, text, makeStash) => {
  const project = started().write({ b: text, other: 'other\n' });
  project.git('rm', '--cached', 'b');
  const before = stateOf(project);
  await makeStash(project);
  expect(project.git('status', '-s')).toBe('');
  const stashed = stateOf(project);
  expect(await pop(project)).toEqual({ conflicted: false });
  expect(stateOf(project)).toEqual(before);
  await undoLast(project);
  expect(stateOf(project)).toEqual(stashed);
  if (makeStash === gitStash) return;
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});
