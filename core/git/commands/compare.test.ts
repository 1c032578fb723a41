import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { openRepository } from '../../settings/trust';
import { resolveEnds, resolveReview } from './compare';

test("a branch is reviewed from where it left the remote's default branch, however stale the local one", async () => {
  const source = sandbox.repository('source', '--initial-branch=development');
  source.commit('First');
  const clone = sandbox.clone(source, 'clone');
  const fork = source.commit('Second');
  clone.git('fetch');
  clone.git('tag', 'feature');
  clone.git('switch', '--create', 'feature', 'origin/development');
  const tip = clone.commit('Feature');
  source.commit('Third');
  clone.git('fetch');
  const repository = await openRepository(clone.root);
  expect(await resolveReview(repository, 'feature')).toEqual({
    from: fork,
    to: tip,
    base: 'origin/development',
  });
});

test('with no default branch the current one serves, and a merged branch is explained', async () => {
  const repo = sandbox.repository('project', '--initial-branch=work');
  const fork = repo.commit('First');
  repo.git('switch', '--create', 'feature');
  const tip = repo.commit('Feature');
  repo.git('switch', 'work');
  const repository = await openRepository(repo.root);
  expect(await resolveReview(repository, 'feature')).toEqual({ from: fork, to: tip, base: 'work' });
  repo.git('merge', 'feature');
  await expect(resolveReview(repository, 'feature')).rejects.toThrow('is merged already');
});

test('unrelated histories compare directly, but have no merge base', async () => {
  const repo = sandbox.repository();
  const from = repo.commit('First');
  repo.git('switch', '--orphan', 'pages');
  const to = repo.commit('Pages');
  const repository = await openRepository(repo.root);
  const revs = { from: 'main', to: 'pages' };
  expect(await resolveEnds(repository, { ...revs, sinceMergeBase: false })).toEqual({ from, to });
  await expect(resolveEnds(repository, { ...revs, sinceMergeBase: true })).rejects.toThrow(
    'no commit in common',
  );
});
