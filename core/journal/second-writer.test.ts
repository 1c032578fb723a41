import { describe, expect, test } from 'vitest';
import { start } from '../../testing/crashes';
import { sandbox } from '../../testing/isolate';
import { twentyLines } from '../../testing/lines';
import {
  approve,
  diverge,
  makeDirty,
  propose,
  run,
  runUntilPause,
  stateOf,
  subjects,
  undoLast,
} from '../../testing/plans';
import { duringGit, duringHook, killAfterGit } from '../../testing/second-writer';
import { stage } from '../changes/actions';
import { approvePlan } from '../plans/approve';
import { getPlan } from '../plans/queue';
import { listInterrupted, recover } from '../plans/recovery';
import { resumePlan } from '../plans/resume';
import { createBranch } from '../refs/branches';
import { english } from '../schemas/message';
import type { Operation } from '../schemas/operation';
import { openRepository } from '../settings/trust';
import { readJournal } from './timeline';
import { undo } from './undo';
import { previewUndo } from './undo-preview';

const merge: Operation = { kind: 'merge', source: 'main' };
const rebase: Operation = { kind: 'rebase', onto: 'main' };
const commitNotes: Operation = { kind: 'commit', commits: [{ message: 'planned', paths: ['notes.txt'] }] };

/** Line 1 of `g`, which no commit changes, is edited. */
function withEdit({ conflict = false } = {}) {
  const project = sandbox.repository();
  project.commit('root', { g: twentyLines() });
  diverge(project, { conflict });
  return project.write({ g: twentyLines({ 1: 'earlier' }) });
}

function commitThree(project) {
  for (const name of ['one', 'two', 'three']) project.commit(name, { [name]: name });
}

describe('a save while work is set aside', () => {
  const both = twentyLines({ 1: 'earlier', 20: 'later' });

  test.each(['continue', 'abort'] as const)(
    'is merged with it when a paused plan is told to %s',
    async (action) => {
      const project = withEdit({ conflict: true });
      const plan = await runUntilPause(project, merge);
      project.write({ 'shared.txt': 'resolved\n', g: twentyLines({ 20: 'later' }) }).git('add', 'shared.txt');
      expect((await resumePlan(await openRepository(project.root), plan.id, action)).conflictedWork).toEqual(
        [],
      );
      expect([project.read('g'), project.git('status', '--short')]).toEqual([both, ' M g']);
      if (action === 'abort') return;
      await undoLast(project);
      expect([project.read('g'), subjects(project)[0]]).toEqual([both, 'second']);
    },
  );

  test('is shown as a conflict where both changed the same line', async () => {
    const project = withEdit({ conflict: true });
    const plan = await runUntilPause(project, merge);
    project.write({ 'shared.txt': 'resolved\n', g: twentyLines({ 1: 'later' }) }).git('add', 'shared.txt');
    const ended = await resumePlan(await openRepository(project.root), plan.id, 'continue');
    expect([ended.conflictedWork, project.git('status', '--short')]).toEqual([['g'], 'UU g']);
    expect(project.read('g')).toMatch(/<<<<<<< .*\nlater\n=======\nearlier\n>>>>>>> /);
  });

  test('is merged with it when Git was rebasing', async () => {
    const project = withEdit();
    const plan = await propose(project, rebase);
    await duringGit(
      project,
      'rebase',
      () => approve(project, plan),
      () => project.write({ g: twentyLines({ 20: 'later' }) }),
    );
    expect(project.read('g')).toBe(both);
  });

  test.each(['go-back', 'finish'] as const)('is merged with it by "recover %s"', async (choice) => {
    const project = withEdit();
    const [plan, repository] = [await propose(project, rebase), await openRepository(project.root)];
    await start(project, ['plan', 'approve', plan.id], killAfterGit(project, 'rebase'));
    project.write({ g: twentyLines({ 20: 'later' }) });
    await recover(repository, (await listInterrupted(repository))[0].entry, choice);
    expect([project.read('g'), subjects(project).includes('on main')]).toEqual([both, choice === 'finish']);
  });

  test('in a file that the dead operation wrote is kept, without what that wrote', async () => {
    const project = withEdit();
    const [plan, repository] = [await propose(project, rebase), await openRepository(project.root)];
    await start(project, ['plan', 'approve', plan.id], killAfterGit(project, 'rebase'));
    project.write({ 'shared.txt': twentyLines({ 1: 'main', 10: 'feature', 15: 'later' }) });
    await recover(repository, (await listInterrupted(repository))[0].entry, 'go-back');
    expect(project.read('shared.txt')).toBe(twentyLines({ 10: 'feature', 15: 'later' }));
  });
});

test.each<Operation>([
  { kind: 'discard', paths: ['.'] },
  { kind: 'reset', mode: 'hard', target: 'HEAD' },
])('a save while $kind takes its snapshot makes the plan stale', async (operation) => {
  const { project } = diverge(sandbox.repository());
  makeDirty(project);
  const plan = await propose(project, operation);
  const save = () => project.write({ 'notes.txt': 'saved late' });
  await expect(duringGit(project, 'pack-objects', () => approve(project, plan), save)).rejects.toMatchObject({
    code: 'stale',
  });
  expect([project.read('notes.txt'), project.read('added.txt')]).toEqual(['saved late', 'added\n']);
});

test('a first save to a clean file while a hard reset takes its snapshot makes the plan stale', async () => {
  const { project } = diverge(sandbox.repository());
  makeDirty(project);
  const plan = await propose(project, { kind: 'reset', mode: 'hard', target: 'HEAD' });
  const save = () => project.write({ 'first.txt': 'saved late' });
  await expect(duringGit(project, 'pack-objects', () => approve(project, plan), save)).rejects.toMatchObject({
    code: 'stale',
  });
  expect(project.read('first.txt')).toBe('saved late');
});

describe('a commit in a terminal', () => {
  const commitOther = (project) => () => {
    project.write({ other: 'other' }).git('add', 'other');
    project.git('-c', 'core.hooksPath=/dev/null', 'commit', '--message=from a terminal');
  };

  test('stays when a pre-commit hook then fails', async () => {
    const project = diverge(sandbox.repository()).project.write({ 'notes.txt': 'mine' });
    const approving = duringHook(
      project,
      'pre-commit',
      () => run(project, commitNotes),
      commitOther(project),
      'exit 1',
    );
    await expect(approving).rejects.toMatchObject({ code: 'hook_failed' });
    expect([subjects(project)[0], project.git('status', '--short')]).toEqual([
      'from a terminal',
      ' M notes.txt',
    ]);
  });

  test('during a post-commit hook is not taken off by undo', async () => {
    const project = diverge(sandbox.repository()).project.write({ 'notes.txt': 'mine' });
    await duringHook(project, 'post-commit', () => run(project, commitNotes), commitOther(project));
    await expect(undoLast(project)).rejects.toThrow('while it ran');
    expect(subjects(project).slice(0, 2)).toEqual(['from a terminal', 'planned']);
  });

  test.each([false, true])(
    'after "git rebase --abort" stays, and the plan counts as aborted (dirty: %s)',
    async (dirty) => {
      const project = withEdit({ conflict: true });
      if (!dirty) project.git('restore', 'g');
      const [plan, repository] = [await runUntilPause(project, rebase), await openRepository(project.root)];
      project.git('rebase', '--abort');
      commitThree(project);
      if (dirty) {
        expect(await previewUndo(repository, { kind: 'undo' })).toMatchObject({ refs: [], newerCommits: [] });
        await undoLast(project);
      } else await expect(undoLast(project)).rejects.toThrow('nothing to undo');
      expect((await getPlan(repository, plan.id)).state).toBe('undone');
      expect([subjects(project)[0], project.git('status', '--short')]).toEqual([
        'three',
        dirty ? ' M g' : '',
      ]);
    },
  );

  test('after the process died creating a branch is no part of that entry', async () => {
    const { project } = diverge(sandbox.repository());
    const script = `
      const { openRepository } = await import('./core/settings/trust.ts');
      const { createBranch } = await import('./core/refs/branches.ts');
      await createBranch(await openRepository(${JSON.stringify(project.root)}), 'died', 'HEAD');`;
    expect((await start(project, { script }, killAfterGit(project, 'branch'))).signal).toBe('SIGKILL');
    commitThree(project);
    const { head, files, index } = stateOf(project);
    await createBranch(await openRepository(project.root), 'another', 'HEAD');
    await undoLast(project);
    await undoLast(project);
    expect(stateOf(project)).toMatchObject({ head, files, index });
    expect(project.git('branch', '--format=%(refname:short)')).toBe('feature\nmain');
  });

  test('after the process died in a merge stays when going back, and the work returns on top', async () => {
    const project = withEdit();
    const [plan, repository] = [await propose(project, merge), await openRepository(project.root)];
    await start(project, ['plan', 'approve', plan.id], killAfterGit(project, 'merge'));
    commitThree(project);
    await recover(repository, (await listInterrupted(repository))[0].entry, 'go-back');
    expect([subjects(project)[0], project.git('status', '--short')]).toEqual(['three', ' M g']);
  });
});

test('undo asks before it takes off a commit that was pushed in a terminal', async () => {
  const remote = sandbox.repository('remote', '--bare');
  const project = sandbox.clone(remote, 'project');
  project.commit('base', { 'notes.txt': 'notes' });
  await run(project.write({ 'notes.txt': 'mine' }), commitNotes);
  const repository = await openRepository(project.root);
  expect((await previewUndo(repository, { kind: 'undo' })).warnings).toEqual([]);
  project.git('push', 'origin', 'main');
  expect((await previewUndo(repository, { kind: 'undo' })).warnings.map(english)).toEqual([
    expect.stringContaining('origin/main'),
  ]);
});

describe('after HEAD was moved in a terminal, undo', () => {
  const warningsOf = async (project) =>
    (await previewUndo(await openRepository(project.root), { kind: 'undo' })).warnings.map(english);

  test('leaves staging that has been committed, and unstages the rest', async () => {
    const project = withEdit().write({ fresh: 'new\n' });
    await stage(await openRepository(project.root), { paths: ['g', 'fresh'] });
    project.git('commit', '-m', 'terminal', 'g');
    await undoLast(project);
    expect(project.git('status', '--short')).toBe('?? fresh');

    await stage(await openRepository(project.root), { paths: ['fresh'] });
    project.git('commit', '-m', 'terminal');
    const repository = await openRepository(project.root);
    const entry = (await readJournal(repository)).entries[0].id;
    await expect(undo(repository, { kind: 'undo', entry })).rejects.toThrow('nothing left to undo');
    await expect(undoLast(project)).rejects.toThrow('There is nothing to undo');
    expect(project.git('status', '--short')).toBe('');
  });

  test('says that it switches branch', async () => {
    const project = withEdit();
    await run(project, { kind: 'commit', commits: [{ message: 'planned', paths: ['g'] }] });
    expect(await warningsOf(project)).toEqual([]);
    project.git('switch', '--create', 'next');
    expect(await warningsOf(project)).toEqual(['This was not done on next. Undoing it switches to feature.']);
  });

  test('says that a discarded file comes back without what the other branch has', async () => {
    const project = withEdit().write({ 'shared.txt': 'mine\n' });
    await run(project, { kind: 'discard', paths: ['shared.txt'] });
    project.commit('elsewhere', { g: 'committed\n' });
    expect(await warningsOf(project)).toEqual([]);
    project.git('switch', 'main');
    expect(await warningsOf(project)).toEqual([expect.stringContaining('a switch has changed')]);
  });
});

test('cancelling gives back the work that a hook had hidden, and leaves a save', async () => {
  const project = withEdit().write({ 'notes.txt': 'to commit\n', untracked: 'mine\n' });
  const hiding = 'git checkout -- g; rm untracked; echo saved > first.txt; echo waiting >&2; exec sleep 600';
  project.script('.git/hooks/pre-commit', hiding);
  const before = stateOf(project);
  const { id } = await propose(project, commitNotes);
  const controller = new AbortController();
  const onProgress = (text: string) => text.includes('waiting') && controller.abort();
  await expect(
    approvePlan(await openRepository(project.root), id, { signal: controller.signal, onProgress }),
  ).rejects.toMatchObject({ code: 'cancelled', hint: expect.stringContaining('first.txt') });
  expect(project.read('first.txt')).toBe('saved\n');
  project.git('checkout', '--', 'first.txt');
  expect(stateOf(project)).toEqual(before);
});

test('a file that appears while a switch stashes is not stashed, and outlives the undo', async () => {
  const project = withEdit().write({ 'notes.txt': 'staged\n' });
  project.git('add', 'notes.txt');
  const plan = await propose(project, { kind: 'switch', branch: 'main', changes: 'stash' });
  await duringGit(
    project,
    'pack-objects',
    () => approve(project, plan),
    () => project.write({ fresh: 'mine\n' }),
  );
  await undoLast(project);
  expect(project.read('fresh')).toBe('mine\n');
});

describe('a commit in a terminal stays on a branch', () => {
  const commit = (project) => project.git('commit', '--allow-empty', '--message', 'terminal');

  test('if it comes just before Git starts the rebase', async () => {
    const project = withEdit();
    const plan = await propose(project, rebase);
    const running = duringGit(
      project,
      'checkout-index',
      () => approve(project, plan),
      () => commit(project),
    );
    await expect(running).rejects.toMatchObject({ code: 'stale' });
    expect([subjects(project)[0], project.read('g')]).toEqual(['terminal', twentyLines({ 1: 'earlier' })]);
  });

  test('if it is made where a rebase has failed, before that is rolled back', async () => {
    const project = withEdit();
    project.script('.git/hooks/prepare-commit-msg', 'grep -q terminal "$1"');
    const plan = await propose(project, rebase);
    await expect(
      duringGit(
        project,
        'rebase',
        () => approve(project, plan),
        () => commit(project),
      ),
    ).rejects.toThrow();
    expect(subjects(project, '--branches')).toContain('terminal');
  });
});
