import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { twentyLines } from '../../testing/lines';
import { makeDirty, propose, run, runUntilPause, stateOf, subjects, undoLast } from '../../testing/plans';
import type { TestRepository } from '../../testing/sandbox';
import { tool } from '../../testing/tools';
import { readRepositoryState } from '../journal/repository-state';
import { resumePlan } from '../plans/resume';
import { english } from '../schemas/message';
import { openRepository } from '../settings/trust';
import { proposeForPerson } from '../suggestions/propose';
import { listStacks } from './stacks';

/** `a` has two commits on `main`. `b` and `d` build on it, and `c` on `b`. */
function stacked() {
  const project = sandbox.repository();
  project.commit('base', { 'a.txt': twentyLines(), 'notes.txt': 'notes\n' });
  project.git('switch', '--quiet', '--create', 'a');
  project.commit('a1', { 'a.txt': twentyLines({ 1: 'a1' }) });
  project.commit('a2', { 'a.txt': twentyLines({ 1: 'a2' }) });
  for (const [name, from] of [
    ['b', 'a'],
    ['c', 'b'],
    ['d', 'a'],
  ] as const) {
    // The window creates a branch at a commit's id, and a person at a branch's name.
    project.git('switch', '--quiet', '--create', name, name === 'd' ? project.git('rev-parse', from) : from);
    project.commit(name, { [`${name}.txt`]: `${name}\n` });
  }
  project.git('switch', '--quiet', 'a');
  return project;
}

/** Each branch as `name<parent:commits`, with `!` if it needs a restack and `=` if it is merged. */
async function treeOf(project: TestRepository): Promise<string[]> {
  const repository = await openRepository(project.root);
  const stacks = await listStacks({ repository, state: await readRepositoryState(repository) });
  return stacks.map(({ branches, trunk }) =>
    branches
      .map(
        ({ name, parent, commits, needsRestack, merged }) =>
          `${name}<${parent ?? trunk}:${commits}${needsRestack ? '!' : ''}${merged ? '=' : ''}`,
      )
      .join(' '),
  );
}

const historyOf = (project: TestRepository, branch: string) => subjects(project, branch).reverse().join(' ');

test('a stack is found again after its lower branch is amended or extended, and is restacked', async () => {
  const project = stacked();
  project.git('branch', 'backup');
  expect(await treeOf(project)).toEqual(['a<main:2 b<a:1 c<b:1 d<a:1']);
  await expect(propose(project, { kind: 'restack' })).rejects.toThrow('is in place on main');
  project
    .write({ 'a.txt': twentyLines({ 1: 'amended' }) })
    .git('commit', '--quiet', '--all', '--amend', '--message=a3');
  makeDirty(project);
  expect(await treeOf(project)).toEqual(['a<main:2 b<a:1! c<b:1 d<a:1!']);
  expect((await tool(project, 'get_sync_status')).stack.branches[1]).toMatchObject({
    name: 'b',
    needsRestack: true,
  });
  const before = stateOf(project);
  const { summary, preview } = await run(project, { kind: 'restack' });
  expect([summary, preview.droppedCommits]).toEqual(['Restack b, c, d', []]);
  expect(['c', 'd', 'backup'].map((name) => historyOf(project, name))).toEqual([
    'base a1 a3 b c',
    'base a1 a3 d',
    'base a1 a2',
  ]);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);

  await run(project, { kind: 'restack' });
  project.git('commit', '--quiet', '--message=a4');
  expect(await treeOf(project)).toEqual(['a<main:3 b<a:1! c<b:1 d<a:1!']);
  await run(project, { kind: 'restack' });
  expect(historyOf(project, 'c')).toBe('base a1 a3 a4 b c');
});

test.each(['kept', 'deleted'])(
  'a squash merge of the lowest branch is recognised, with that branch %s',
  async (fate) => {
    const project = stacked();
    project.git('switch', '--quiet', 'main');
    await run(project, { kind: 'merge', source: 'a', mode: 'squash', message: 'squashed' });
    project.commit('later', { 'a.txt': twentyLines({ 1: 'later' }) });
    project.git('switch', '--quiet', 'c');
    if (fate === 'deleted') project.git('branch', '--quiet', '-D', 'a');
    expect(await treeOf(project)).toEqual([
      fate === 'kept' ? 'a<main:0= b<a:1! c<b:1 d<a:1!' : 'b<main:1! c<b:1',
    ]);
    const { warnings } = (await run(project, { kind: 'restack' })).preview;
    // Once `a` is gone, `d` is a stack of its own.
    expect(warnings).toEqual(
      fate === 'kept' ? [] : [expect.stringMatching(/stay on the old commits.*: d\.$/)],
    );
    expect([historyOf(project, 'HEAD'), project.git('status', '--short', '--branch')]).toEqual([
      'base squashed later b c',
      '## c',
    ]);
    expect(project.git('rev-parse', 'b')).toBe(project.git('rev-parse', 'c~'));
  },
);

test('commits that add nothing to a landed one are not taken to have landed with it', async () => {
  const project = sandbox.repository();
  project.commit('base', { 'base.txt': 'base\n' });
  project.git('switch', '--quiet', '--create', 'topic');
  const landed = project.commit('landed', { 'landed.txt': 'landed\n' });
  project.git('commit', '--quiet', '--allow-empty', '--message=empty');
  project.commit('tried', { 'tried.txt': 'tried\n' });
  project.git('rm', '--quiet', 'tried.txt');
  project.git('commit', '--quiet', '--message=untried');
  project.commit('own', { 'own.txt': 'own\n' });
  project.git('switch', '--quiet', 'main');
  project.commit('other', { 'other.txt': 'other\n' });
  project.git('cherry-pick', landed);
  await run(project, { kind: 'restack', branch: 'topic' });
  expect(historyOf(project, 'topic')).toBe('base other landed empty tried untried own');
});

test('a restack stops at a conflict in another branch, and says why a branch in a worktree stays', async () => {
  const project = stacked();
  project.git('worktree', 'add', '--quiet', '../other', 'd');
  project.commit('a3', { 'c.txt': 'also c\n' });
  const plan = await runUntilPause(project, { kind: 'restack' });
  expect(plan.preview.warnings).toEqual([expect.stringMatching(/^d is checked out in another working tree/)]);
  project.write({ 'c.txt': 'both\n' }).git('add', '.');
  expect((await resumePlan(await openRepository(project.root), plan.id, 'continue')).state).toBe('done');
  expect([historyOf(project, 'c'), historyOf(project, 'd')]).toEqual(['base a1 a2 a3 b c', 'base a1 a2 d']);
  expect(project.git('status', '--short', '--branch')).toBe('## a');
  await expect(propose(project, { kind: 'restack' })).rejects.toThrow(
    'd is checked out in another working tree',
  );
  await undoLast(project);
  expect(historyOf(project, 'c')).toBe('base a1 a2 b c');
});

test('commits that a branch handed over, or that another left behind, are not taken for outdated', async () => {
  const project = stacked();
  project.git('branch', '--quiet', '-D', 'c', 'd');
  project.git('reset', '--quiet', '--hard', 'HEAD~');
  expect(await treeOf(project)).toEqual(['a<main:1 b<a:2']);
  project.git('rebase', '--quiet', '--onto', 'main', 'b~', 'b');
  project.git('switch', '--quiet', 'a');
  project.git('merge', '--quiet', '--ff-only', 'a@{1}');
  project.commit('a3', { 'more.txt': 'more\n' });
  expect(await treeOf(project)).toEqual(['a<main:3']);
});

test('the card for a lower branch that is not checked out names its pushed commits, and the branches left behind', async () => {
  const project = stacked();
  project.git('update-ref', 'refs/remotes/origin/a', 'a');
  project.git('switch', '--quiet', 'main');
  project.commit('later', { 'later.txt': 'later\n' });
  project.git('switch', '--quiet', 'c');
  const { preview } = await propose(project, { kind: 'rebase', onto: 'main', branch: 'a' });
  expect(preview.publishedCommits).toEqual(project.git('rev-list', 'main..a').split('\n'));
  expect(preview.warnings).toEqual([
    'These branches stay on the old commits, and a gets copies of those: b, c, d.',
  ]);
  expect(preview.outline.map(({ text }) => text)).toEqual(['Replay 2 commits on main']);
});

test('a branch is said to stay behind only if its commits are copied, and a detached HEAD needs a card', async () => {
  const project = stacked();
  const moved = await propose(project, { kind: 'rebase', onto: 'main', upstream: 'a', branch: 'd' });
  expect(moved.preview.warnings).toEqual([]);

  project.git('switch', '--quiet', '--detach', 'a');
  const reword = { kind: 'amend', commit: 'HEAD', message: 'new' } as const;
  const { needsCard, preview } = await proposeForPerson(await openRepository(project.root), reword);
  expect([needsCard, preview.warnings.map(english)]).toEqual([
    true,
    [expect.stringMatching(/^HEAD is detached.*keep the old ones: a, b, c, d/)],
  ]);
});

test('a commit that moves down the stack stays under the later commits that need it', async () => {
  const project = stacked();
  project.git('switch', '--quiet', 'c');
  const shared = project.commit('shared', { 'shared.txt': 'one\n' });
  project.commit('uses', { 'shared.txt': 'two\n' });
  makeDirty(project);
  const [before, tree] = [stateOf(project), project.git('rev-parse', 'HEAD:')];

  const { preview } = await run(project, { kind: 'move', commits: [shared], to: 'a' });

  expect(['a', 'b', 'c'].map((name) => historyOf(project, name))).toEqual([
    'base a1 a2 shared',
    'base a1 a2 shared b',
    'base a1 a2 shared b c uses',
  ]);
  expect([project.git('rev-parse', 'HEAD:'), preview.droppedCommits]).toEqual([tree, []]);
  expect(await treeOf(project)).toEqual(['a<main:3 b<a:1 c<b:2 d<a:1!']);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});
