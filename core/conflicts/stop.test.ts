import { expect, test } from 'vitest';
import { diverged } from '../../testing/diverged';
import { sandbox } from '../../testing/isolate';
import { openRepository } from '../settings/trust';
import { findChangingCommit } from './changed-by';
import { readConflict } from './file';
import { readStop } from './stop';

function conflicting() {
  return diverged(sandbox, {
    base: { 'a.txt': 'base\n' },
    main: { 'a.txt': 'main\n' },
    feature: { 'a.txt': 'feature\n' },
  });
}

async function stopIn({ root }) {
  return readStop(await openRepository(root));
}

test('nothing is stopped in a quiet repository', async () => {
  expect(await stopIn(conflicting())).toBeNull();
});

test.each([[[]], [['--apply']], [['--rebase-merges']]])(
  'a rebase %j names both sides and counts commits',
  async (flags) => {
    const repository = conflicting();
    repository.commit('Later', { 'b.txt': 'b\n' });
    repository.gitStops('rebase', ...flags, 'main');
    expect(await stopIn(repository)).toMatchObject({
      operation: 'rebase',
      isPause: false,
      progress: { step: 1, total: 2 },
      ours: { branch: 'main', commit: { subject: 'Change on main' } },
      theirs: { branch: 'feature', commit: { subject: 'Change on feature' } },
      conflicts: ['a.txt'],
    });
  },
);

test('a rebase that stops at edit is a pause, not a conflict', async () => {
  const repository = conflicting();
  repository.git('-c', 'sequence.editor=sed -i.bak s/^pick/edit/', 'rebase', '-i', 'HEAD^');
  expect(await stopIn(repository)).toMatchObject({
    isPause: true,
    conflicts: [],
    progress: { step: 1, total: 1 },
  });
});

test('a merge, a series of picks and a stash each say where they stopped', async () => {
  const repository = conflicting();
  repository.gitStops('merge', 'main');
  expect(await stopIn(repository)).toMatchObject({
    operation: 'merge',
    ours: { branch: 'feature' },
    theirs: { branch: 'main' },
  });
  repository.git('merge', '--abort');

  const clean = repository.commit('Clean', { 'b.txt': 'b\n' });
  repository.git('switch', 'main');
  repository.gitStops('cherry-pick', clean, `${clean}^`);
  expect(await stopIn(repository)).toMatchObject({
    operation: 'cherry-pick',
    progress: { step: 2, total: 2 },
  });
  repository.git('cherry-pick', '--abort');

  repository.write({ 'a.txt': 'stashed\n' }).git('stash');
  repository.git('switch', 'feature');
  repository.gitStops('stash', 'apply');
  expect(await stopIn(repository)).toMatchObject({
    operation: null,
    theirs: { commit: null },
    conflicts: ['a.txt'],
  });
});

test('a file staged with its markers is pointed out, and a clean one is not', async () => {
  const repository = conflicting();
  repository.gitStops('merge', 'main');
  repository.git('add', 'a.txt');
  expect((await stopIn(repository)).withMarkers).toEqual(['a.txt']);
  repository.write({ 'a.txt': 'Title\n=======\n' }).git('add', 'a.txt');
  expect((await stopIn(repository)).withMarkers).toEqual([]);
});

test('the base of a rebase stays the same while a commit is split', async () => {
  const repository = conflicting();
  repository.commit('Two files', { 'b.txt': 'b\n', 'c.txt': 'c\n' });
  const base = repository.git('rev-parse', '--short=7', 'HEAD~2');
  const edit = ['-c', 'sequence.editor=sed -i.bak 2s/^pick/edit/', 'rebase', '-i'];
  repository.git(...edit, base);
  repository.git('reset', 'HEAD^');
  expect((await stopIn(repository))?.onto).toBe(base);
  repository.commit('One file', { 'c.txt': null });
  expect((await stopIn(repository))?.onto).toBe(base);
  repository.git('rebase', '--abort');
  repository.git(...edit, '--root');
  expect(await stopIn(repository)).toMatchObject({ operation: 'rebase', onto: null });
});

test('each side of a later conflict in a rebase is the commit that changed those lines', async () => {
  const text = (top, middle, bottom) => `${top}\n1\n2\n3\n4\n5\n${middle}6\n7\n8\n9\n10\n${bottom}\n`;
  const git = sandbox.repository();
  git.commit('Start', { a: text('top', 'middle\n', 'bottom') });
  git.git('branch', 'feature');
  git.commit('Reword the top', { a: text('main', 'middle\n', 'bottom') });
  git.commit('Drop the middle', { a: text('main', '', 'bottom') });
  git.commit('Reword the bottom', { a: text('main', '', 'last') });
  git.git('switch', 'feature');
  git.commit('First', { a: text('first', 'middle\n', 'bottom') });
  git.commit('Second', { a: text('second', 'centre\n', 'bottom') });
  git.gitStops('rebase', 'main');
  git.write({ a: text('main and first', '', 'last') });
  git.git('add', 'a');
  git.gitStops('-c', 'core.editor=true', 'rebase', '--continue');

  const repository = await openRepository(git.root);
  const subjectOf = async (side, lines) =>
    (await findChangingCommit(repository, { path: 'a', side, lines })).subject;
  const { passages } = await readConflict(repository, 'a');
  expect(passages.map(({ base }) => base)).toEqual([
    { startLine: 1, lines: ['first'] },
    { startLine: 7, lines: ['middle'] },
  ]);
  expect(await subjectOf('ours', passages[0].ours.changed)).toBe('Reword the top');
  expect(await subjectOf('ours', passages[1].ours.changed)).toBe('Drop the middle');
  expect(await subjectOf('ours')).toBe('Reword the bottom');
  expect(await subjectOf('theirs', passages[0].theirs.changed)).toBe('Second');
});
