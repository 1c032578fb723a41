import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import type { TestRepository } from '../../../testing/sandbox';
import { sharedProject } from '../../../testing/shared-project';
import { takePullRequest } from '../../refs/branches';
import { locateRepository } from '../locate';
import { fetchPullRequest } from './pull-request';

async function take(ours: TestRepository, number: number) {
  const repository = await locateRepository(ours.root);
  const commit = await fetchPullRequest(repository, 'origin', number, {});
  return takePullRequest(repository, number, commit);
}

test.each(['refs/pull/7/head', 'refs/merge-requests/7/head', 'refs/pull-requests/7/from'])(
  'finds a request at %s, and leaves only its branch',
  async (ref) => {
    const { colleague, ours } = sharedProject(sandbox);
    const proposed = colleague.commit('Proposed');
    colleague.git('push', 'origin', `HEAD:${ref}`);
    await expect(take(ours, 70)).rejects.toThrow('origin has no pull request 70.');
    expect(await take(ours, 7)).toEqual({ branch: 'pr-7', fastForwardTo: null });
    expect(ours.git('for-each-ref', '--format=%(refname)', '--points-at', proposed)).toBe('refs/heads/pr-7');
  },
);

test('follows a request that grows, and keeps the old branch when it is rewritten', async () => {
  const { colleague, ours } = sharedProject(sandbox);
  const propose = (message: string) => {
    const commit = colleague.commit(message);
    colleague.git('push', 'origin', '+HEAD:refs/pull/7/head');
    return commit;
  };
  propose('First');
  await take(ours, 7);
  const second = propose('Second');
  await take(ours, 7);
  ours.git('switch', 'pr-7');
  const third = propose('Third');
  expect(await take(ours, 7)).toEqual({ branch: 'pr-7', fastForwardTo: third });

  colleague.git('reset', '--hard', 'origin/main');
  const rewritten = propose('Rewritten');
  expect((await take(ours, 7)).branch).toBe('pr-7-2');
  expect(ours.git('rev-parse', 'pr-7', 'pr-7-2')).toBe(`${second}\n${rewritten}`);
});
