import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { propose, run } from '../../../testing/plans';
import type { TestRepository } from '../../../testing/sandbox';
import { sharedProject } from '../../../testing/shared-project';

/** `main` is behind its upstream. If it has diverged, it has a merge of its own, and a branch inside it. */
function twins(standing: string, settings: string[]) {
  const { colleague, ours } = sharedProject(sandbox);
  colleague.commit('Theirs', { theirs: 'theirs' });
  colleague.git('push');
  ours.git('fetch');
  if (standing === 'diverged') {
    ours.git('switch', '--create', 'side');
    ours.commit('Side', { side: 'side' });
    ours.git('switch', 'main');
    ours.commit('Mine', { mine: 'mine' });
    ours.git('merge', 'side');
  }
  for (const setting of settings) ours.git('config', ...setting.split('='));
  const twin = sandbox.folder('twin');
  cpSync(ours.root, twin.root, { recursive: true });
  return { ours, twin };
}

function historyOf(project: TestRepository): string[] {
  return ['main', 'side'].map((branch) =>
    project.git('log', '--ignore-missing', '--graph', '--format=%T %B', branch, '--'),
  );
}

test.each([
  ['diverged', 'pull.rebase=false'],
  ['diverged', 'pull.rebase=false', 'merge.log=true'],
  ['diverged', 'pull.rebase=true'],
  ['diverged', 'pull.rebase=true', 'rebase.updateRefs=true'],
  ['diverged', 'pull.rebase=true', 'rebase.rebaseMerges=true'],
  ['diverged', 'pull.rebase=merges'],
  ['diverged', 'pull.rebase=true', 'branch.main.rebase=false'],
  ['diverged', 'pull.ff=true', 'merge.ff=only'],
  ['behind', 'pull.ff=false'],
  ['behind', 'merge.ff=false'],
  ['behind', 'pull.ff=false', 'pull.rebase=true'],
])('a sync of a branch that is %s does what Git does under %s %s', async (standing, ...settings) => {
  const { ours, twin } = twins(standing, settings);
  twin.git('pull');
  await run(ours, { kind: 'sync' });
  expect(historyOf(ours)).toEqual(historyOf(twin));
});

test.each([
  ['pull.ff=only', 'pull.rebase=true'],
  ['merge.ff=only', 'pull.rebase=false'],
])('a sync is refused as a pull is under %s %s', async (...settings) => {
  const { ours, twin } = twins('diverged', settings);
  twin.gitStops('pull');
  await expect(propose(ours, { kind: 'sync' })).rejects.toThrow('cannot be fast-forwarded');
});

test('a sync does not promise a push that its own rebase makes impossible', async () => {
  const { ours } = twins('diverged', ['remote.pushDefault=fork']);
  ours.git('remote', 'add', 'fork', sandbox.repository('fork', '--bare').root);
  ours.git('push');
  await expect(propose(ours, { kind: 'sync', strategy: 'rebase', push: true })).rejects.toThrow(
    'only a forced push',
  );
});
