import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import {
  diverge,
  makeDirty,
  pruneEverything,
  run,
  runUntilPause,
  stateOf,
  subjects,
  undoLast,
} from '../../testing/plans';
import { writeGit } from '../git/run';
import { readSnapshotFile } from '../journal/snapshot-files';
import { readJournal } from '../journal/timeline';
import { transact } from '../journal/transact';
import { previewUndo } from '../journal/undo-preview';
import { msg } from '../schemas/message';
import type { Operation } from '../schemas/operation';
import { openRepository } from '../settings/trust';
import { getPlan } from './queue';
import { resumeOperation, resumePlan } from './resume';

const rebase: Operation = { kind: 'rebase', onto: 'main' };
const conflicting: Operation[] = [
  rebase,
  { kind: 'merge', source: 'main' },
  { kind: 'cherry-pick', commits: ['main'] },
  { kind: 'revert', commits: ['main'] },
];

async function paused(operation: Operation, { dirty = true } = {}) {
  const { project, ...ids } = diverge(sandbox.repository(), { conflict: true });
  if (dirty) makeDirty(project);
  const [before, status] = [stateOf(project), project.git('status', '--short')];
  const plan = await runUntilPause(project, operation);
  return { project, before, status, plan, repository: await openRepository(project.root), ...ids };
}

test.each(conflicting)(
  'a $kind pauses at the foreseen conflict, and aborts cleanly even after gc',
  async (operation) => {
    const { project, before, plan, repository } = await paused(operation);
    expect(plan).toMatchObject({
      state: 'paused',
      stop: { reason: 'conflict', ...plan.preview.conflicts[0] },
      preview: { resultTree: null },
    });
    expect(plan.stop?.paths).toEqual(['shared.txt']);
    pruneEverything(project.write({ 'shared.txt': 'half resolved' }));

    expect((await resumePlan(repository, plan.id, 'abort')).state).toBe('undone');
    expect(stateOf(project)).toEqual(before);
    expect(project.git('status')).not.toMatch(/rebas|merg|cherry|revert/);
    const kept = (await readJournal(repository)).entries.find(({ kind }) => kind === 'step');
    expect(String(await readSnapshotFile(repository, kept?.id ?? '', 'shared.txt'))).toBe('half resolved');
  },
);

test.each(conflicting)('a $kind continues, gives the work back, and is undone as one', async (operation) => {
  const { project, before, status, plan, repository } = await paused(operation);
  await expect(resumePlan(repository, plan.id, 'continue')).rejects.toMatchObject({ code: 'conflict' });
  project.write({ 'shared.txt': 'resolved\n' });
  await transact(repository, { summary: msg`Resolve`, files: ['shared.txt'] }, (lock) =>
    writeGit(lock, ['add', 'shared.txt']),
  );

  expect(await resumeOperation(repository, 'continue')).toMatchObject({ id: plan.id, state: 'done' });
  expect([project.git('show', 'HEAD:shared.txt'), project.git('status', '--short')]).toEqual([
    'resolved',
    status,
  ]);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
  expect((await readJournal(repository)).nextUndo).toBeNull();
});

test('skipping leaves the commit out', async () => {
  const { project, plan, repository, status } = await paused(rebase);
  expect((await resumePlan(repository, plan.id, 'skip')).state).toBe('done');
  expect([subjects(project), project.git('status', '--short')]).toEqual([
    ['first', 'on main', 'base'],
    status,
  ]);
});

test('a cherry-pick that is resolved to nothing continues', async () => {
  const { project, plan, repository, second } = await paused({ kind: 'cherry-pick', commits: ['main'] });
  project.git('checkout', 'HEAD', '--', 'shared.txt');
  expect((await resumePlan(repository, plan.id, 'continue')).state).toBe('done');
  expect(project.git('rev-parse', 'HEAD')).toBe(second);
});

test('no other plan runs while one is paused, and undo aborts it', async () => {
  const { project, before } = await paused(rebase);
  await expect(run(project, { kind: 'delete-branch', branch: 'main' })).rejects.toMatchObject({
    code: 'busy',
  });
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test.each([
  ['--skip', 'done'],
  ['--abort', 'undone'],
])('after git rebase %s in a terminal, continuing gives the work back', async (ending, state) => {
  const { project, plan, repository, status } = await paused(rebase);
  project.git('rebase', ending);
  expect(await getPlan(repository, plan.id)).toMatchObject({ state: 'paused', stop: { reason: 'ended' } });
  project.write({ 'notes.txt': 'newer' });
  await run(project, { kind: 'discard', paths: ['notes.txt'] });
  expect((await resumePlan(repository, plan.id, 'continue')).state).toBe(state);
  expect(project.git('status', '--short')).toBe(status);
});

test('with no work set aside, a plan finished in a terminal is done, and can be undone', async () => {
  const { project, plan, repository, before } = await paused(rebase, { dirty: false });
  project.git('rebase', '--skip');
  expect((await getPlan(repository, plan.id)).state).toBe('done');
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('the read that notices a plan finished in a terminal runs no hook', async () => {
  const { project, plan, repository } = await paused({ kind: 'merge', source: 'main' }, { dirty: false });
  project.git('commit', '--all', '--message', 'Merge');
  project.script('.git/hooks/reference-transaction', 'touch ran');
  expect((await getPlan(repository, plan.id)).state).toBe('done');
  expect(project.has('ran')).toBe(false);
});

test('a rebase begun in a terminal is aborted, and the half-done resolution kept', async () => {
  const { project } = diverge(sandbox.repository(), { conflict: true });
  const [before, repository] = [stateOf(project), await openRepository(project.root)];
  project.gitStops('rebase', 'main');
  project.write({ 'shared.txt': 'half resolved' });
  expect(await resumeOperation(repository, 'abort')).toBeNull();
  expect(stateOf(project)).toEqual(before);
  const [entry] = (await readJournal(repository)).entries;
  expect(String(await readSnapshotFile(repository, entry?.id ?? '', 'shared.txt'))).toBe('half resolved');
});

test.each(['abort', 'hard reset'])("undoing a merge's %s returns to the conflict", async (way) => {
  const { project, main } = diverge(sandbox.repository(), { conflict: true });
  project.gitStops('merge', 'main');
  const before = stateOf(project);
  if (way === 'abort') await resumeOperation(await openRepository(project.root), 'abort');
  else await run(project, { kind: 'reset', mode: 'hard', target: 'HEAD' });
  expect(project.git('status', '--short')).toBe('');
  await undoLast(project);
  expect([stateOf(project), project.git('rev-parse', 'MERGE_HEAD')]).toEqual([before, main]);
});

test.each(conflicting.slice(1))(
  "aborting a later $kind does not go back to a plan's start",
  async (operation) => {
    const { project, repository } = await paused(operation, { dirty: false });
    project.git(operation.kind, '--abort');
    const later = project.commit('later', { 'later.txt': 'later\n' });
    project.gitStops(operation.kind, 'main');
    await resumeOperation(repository, 'abort');
    expect([project.git('rev-parse', 'HEAD'), project.git('status', '--short')]).toEqual([later, '']);
  },
);

test('commits made in a terminal since a plan paused get a branch when it is undone', async () => {
  const { project, before } = await paused({ kind: 'merge', source: 'main' });
  project.commit('merged', { 'shared.txt': 'resolved\n' });
  const later = project.commit('later', { 'later.txt': 'later\n' });
  await undoLast(project);
  expect(stateOf(project).head).toEqual(before.head);
  expect(project.git('branch', '--points-at', later)).toContain('before-going-back-');
});

test.each(['a plan', 'a terminal'])(
  'a commit made while a rebase from %s has stopped gets a branch when it is aborted',
  async (origin) => {
    const { project } = diverge(sandbox.repository(), { conflict: true });
    const tip = project.git('rev-parse', 'HEAD');
    if (origin === 'a plan') await runUntilPause(project, rebase);
    else project.gitStops('rebase', 'main');
    const byHand = project.commit('by hand', { 'shared.txt': 'resolved\n' });
    await resumeOperation(await openRepository(project.root), 'abort');
    expect(project.git('rev-parse', 'HEAD')).toBe(tip);
    expect(project.git('branch', '--points-at', byHand)).toContain('before-going-back-');
  },
);

test('an ignored file that is made during a pause is kept before a later commit overwrites it', async () => {
  const { project } = diverge(sandbox.repository(), { conflict: true });
  project.commit('third', { cfg: 'committed\n' });
  await runUntilPause(project, rebase);
  project.write({ 'shared.txt': 'resolved\n', cfg: 'local\n', '.git/info/exclude': 'cfg\n' });
  project.git('add', 'shared.txt');
  const repository = await openRepository(project.root);
  expect(await resumeOperation(repository, 'continue')).toMatchObject({ state: 'done' });
  const kept = (await readJournal(repository)).entries.find(({ kind }) => kind === 'step');
  expect(String(await readSnapshotFile(repository, kept?.id ?? '', 'cfg'))).toBe('local\n');
});

test('undoing a paused plan calls a conflict newer work only once someone has touched it', async () => {
  const { project } = diverge(sandbox.repository(), { conflict: true });
  await runUntilPause(project, rebase);
  const overwritten = async () =>
    (await previewUndo(await openRepository(project.root), { kind: 'undo' })).overwrites;
  expect(await overwritten()).toEqual([]);
  project.write({ 'shared.txt': 'resolved\n' });
  expect(await overwritten()).toEqual(['shared.txt']);
});
