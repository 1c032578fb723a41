import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { approve, propose, pruneEverything, run, stateOf, undoLast } from '../../../testing/plans';
import { fastForwardBranches } from '../../refs/branches';
import { openRepository } from '../../settings/trust';

function cloneWithBranches() {
  const origin = sandbox.repository('origin');
  origin.commit('base', { 'a.txt': 'a\n' });
  for (const name of ['fix/one', 'fix/two']) origin.git('branch', name);
  const project = sandbox.clone(origin, 'clone');
  for (const name of ['fix/one', 'fix/two']) project.git('branch', '--track', name, `origin/${name}`);
  return { origin, project };
}

test('many branches are deleted in one step, and undo brings back their settings and reflogs', async () => {
  const { project } = cloneWithBranches();
  project.git('switch', '--quiet', 'fix/two');
  project.commit('squashed', { 'two.txt': 'two\n' });
  project.git('switch', '--quiet', '--create', 'open', 'main');
  project.commit('open', { 'open.txt': 'open\n' });
  project.git('switch', '--quiet', 'main');
  const squash = project.commit('squash', { 'two.txt': 'two\n' });
  project.git('worktree', 'add', '--quiet', '-b', 'busy', sandbox.folder('other').root);
  const reflog = () => project.git('reflog', 'show', '--format=%H %gs', 'fix/two').split('\n');
  const [before, logged] = [stateOf(project), reflog()];

  await expect(propose(project, { kind: 'delete-branch', branches: ['open', 'busy'] })).rejects.toThrow(
    'checked out in',
  );
  await expect(propose(project, { kind: 'delete-branch' })).rejects.toThrow('No branch was named');
  const plan = await propose(project, { kind: 'delete-branch', branches: ['fix/one', 'fix/two', 'open'] });
  expect(plan.preview.outline).toEqual([
    { text: 'Not merged into the default branch', items: ['open'] },
    {
      text: expect.stringContaining('Squashed or rebased into main'),
      items: [`fix/two → ${squash.slice(0, 7)}`],
    },
    { text: 'Merged into origin/main', items: ['fix/one'] },
  ]);
  await approve(project, plan);
  expect(project.git('branch', '--format=%(refname:short)')).toBe('busy\nmain');
  expect(project.read('.git/config')).not.toContain('fix/');
  pruneEverything(project);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
  expect(reflog().slice(1)).toEqual(logged);
  project.git('fsck');
});

test('branches are pushed and fast-forwarded without being checked out', async () => {
  const { origin, project } = cloneWithBranches();
  project.git('switch', '--quiet', 'fix/one');
  const mine = project.commit('mine', { 'mine.txt': 'mine\n' });
  project.git('branch', 'fresh');
  project.git('switch', '--quiet', 'main');
  await run(project, { kind: 'push', branches: ['fix/one', 'fresh'] });
  expect(origin.git('rev-parse', 'fix/one', 'fresh')).toBe(`${mine}\n${mine}`);
  expect(project.git('rev-parse', '--abbrev-ref', 'fresh@{upstream}', 'HEAD')).toBe('origin/fresh\nmain');
  project.git('config', 'remote.origin.push', 'HEAD');
  project.git('branch', 'by-refspec', mine);
  await run(project, { kind: 'push', branches: ['by-refspec'] });
  expect(origin.git('rev-parse', 'by-refspec')).toBe(mine);

  origin.git('branch', '--force', 'fix/two', mine);
  origin.git('branch', '--force', 'fresh', 'main');
  project.git('fetch', '--quiet');
  const [before, repository] = [stateOf(project), await openRepository(project.root)];
  await expect(fastForwardBranches(repository, ['fix/two', 'fresh'])).rejects.toThrow(
    'cannot be fast-forwarded',
  );
  expect(stateOf(project)).toEqual(before);
  await fastForwardBranches(repository, ['fix/two']);
  expect(project.git('rev-parse', 'fix/two')).toBe(mine);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});
