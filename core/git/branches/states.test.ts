import { expect, test } from 'vitest';
import { importCommits } from '../../../testing/import-commits';
import { sandbox } from '../../../testing/isolate';
import { twentyLines } from '../../../testing/lines';
import type { TestRepository } from '../../../testing/sandbox';
import { refLabel } from '../../schemas/git';
import { english } from '../../schemas/message';
import { openRepository } from '../../settings/trust';
import { readBranchStates } from './states';

async function statesOf(project: TestRepository) {
  const read = await readBranchStates(await openRepository(project.root), (ref) =>
    ref.startsWith('refs/heads/'),
  );
  const byName = Object.fromEntries(read.branches.map((state) => [refLabel(state.ref), state]));
  return { byName, notChecked: read.notChecked.map(english) };
}

test.for([5, 230])('%i branches of a tangled history are counted as Git counts them', async (count) => {
  const project = sandbox.repository();
  // Every third commit is a merge.
  const commits = Array.from({ length: 300 }, (_, index) => ({
    message: `Commit ${index}`,
    time: 1_600_000_000 + index * 60,
    parents:
      index < 9
        ? index > 0
          ? [index - 1]
          : []
        : [index - 1 - (index % 4), ...(index % 3 ? [] : [index - 5 - (index % 5)])],
    branch: index >= 299 - count && index < 299 ? `b${index}` : 'main',
  }));
  importCommits(project, commits);
  const names = commits.map(({ branch }) => branch).filter((name) => name !== 'main');
  project.write({
    '.git/config':
      project.read('.git/config') +
      names.map((name) => `[branch "${name}"]\nremote = .\nmerge = refs/heads/main\n`).join(''),
  });
  const { byName } = await statesOf(project);
  const words = (name: string) => {
    const { ahead = 0, behind = 0 } = byName[name] ?? {};
    return [ahead && `ahead ${ahead}`, behind && `behind ${behind}`].filter(Boolean).join(', ');
  };
  expect(names.toSorted().map((name) => `${name} ${words(name)}`)).toEqual(
    project
      .git('for-each-ref', '--format=%(refname:short) %(upstream:track,nobracket)', 'refs/heads/b*')
      .split('\n'),
  );
  expect(names.filter((name) => byName[name]?.merged).sort()).toEqual(
    project
      .git('for-each-ref', '--format=%(refname:short)', '--merged=main', 'refs/heads/b*')
      .split('\n')
      .filter(Boolean),
  );
});

test('a squashed or rebased branch is merged only if the default branch has every change', async () => {
  const project = sandbox.repository();
  const base = project.commit('base', {
    'a.py': twentyLines(),
    'b.py': twentyLines(),
    'c.lock': 'one\n',
    'run.sh': 'run\n',
  });
  project.write({ '.git/info/attributes': '*.lock merge=ours\n' }).git('config', 'merge.ours.driver', 'true');
  const branch = (name: string, from: string, ...commits: Record<string, string | null>[]) => {
    project.git('switch', '--quiet', '--create', name, from);
    return commits.map((files) => project.commit(name, files));
  };
  branch(
    'squashed',
    base,
    { 'a.py': twentyLines({ 10: 'x' }) },
    { 'a.py': twentyLines({ 10: 'x', 12: 'y' }) },
  );
  branch('went-on', 'squashed', { 'a.py': twentyLines({ 10: 'x', 12: 'y', 18: 'more' }) });
  branch('indented', base, { 'a.py': twentyLines({ 10: '  x', 12: 'y' }) });
  const picks = branch('rebased', base, { 'new.py': 'new\n' }, { 'b.py': twentyLines({ 9: 'z' }) });
  branch('half-picked', base, { 'unpicked.py': 'mine\n' }, { 'b.py': twentyLines({ 9: 'z' }) });
  branch('cancels-out', base, { 'idea.py': 'idea\n' }, { 'idea.py': null });
  branch('lost-by-driver', base, { 'c.lock': 'theirs\n' });
  branch('goes-back', base);
  project.git('switch', '--quiet', 'main');
  project.commit('meanwhile', {
    'a.py': twentyLines({ 1: 'main' }),
    'b.py': twentyLines({ 1: 'main' }),
    'c.lock': 'ours\n',
  });
  const squash = project.commit('squash', { 'a.py': twentyLines({ 1: 'main', 10: 'x', 12: 'y' }) });
  project.git('cherry-pick', ...picks);
  const lastPick = project.git('rev-parse', 'HEAD');
  project.commit('rewrite it all', { 'a.py': 'other\n', 'b.py': 'other\n', 'new.py': null });
  branch('reverts', 'main', { 'a.py': twentyLines({ 1: 'main', 10: 'x', 12: 'y' }) });
  const objects = project.git('count-objects');

  const { byName, notChecked } = await statesOf(project);
  expect(
    Object.fromEntries(
      Object.entries(byName).flatMap(([name, { merged }]) => (merged ? [[name, merged]] : [])),
    ),
  ).toEqual({
    squashed: { into: 'main', copy: squash },
    rebased: { into: 'main', copy: lastPick },
    'goes-back': { into: 'main', copy: null },
  });
  expect(notChecked).toEqual([]);
  expect(project.git('count-objects')).toBe(objects);
});

test('a branch counts from its upstream, is gone when that is, and a shallow clone says what it cannot know', async () => {
  const origin = sandbox.repository('origin');
  origin.commit('one');
  origin.commit('two');
  for (const name of ['kept', 'dropped']) origin.git('branch', name);
  const project = sandbox.clone(origin, 'clone');
  project.git('switch', '--quiet', 'dropped');
  project.commit('mine', { 'mine.txt': 'mine\n' });
  project.git('branch', '--track', 'kept', 'origin/kept');
  origin.git('branch', '--delete', 'dropped');
  origin.git('switch', '--quiet', 'kept');
  origin.commit('theirs');
  project.git('fetch', '--quiet', '--prune');
  expect((await statesOf(project)).byName).toMatchObject({
    dropped: { isGone: true, merged: null, ahead: 1, comparedWith: 'origin/main' },
    kept: { isGone: false, behind: 1, comparedWith: 'origin/kept' },
    main: { merged: null },
  });
  project.write({ '.git/shallow': `${project.git('rev-parse', 'main')}\n` });
  expect((await statesOf(project)).notChecked).toEqual([expect.stringContaining('shallow')]);
});
