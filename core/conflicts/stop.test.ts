import { expect, test } from 'vitest';
import { diverged } from '../../testing/diverged';
import { sandbox } from '../../testing/isolate';
import { openRepository } from '../settings/trust';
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
