import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { twentyLines } from '../../testing/lines';
import { stateOf, undoLast } from '../../testing/plans';
import type { TestRepository } from '../../testing/sandbox';
import { selectLines } from '../../testing/shown-diff';
import type { StashPart } from '../schemas/refs';
import { openRepository } from '../settings/trust';
import { stashPart } from './stash-part';

type Change = (project: TestRepository) => unknown;

function started(change: Change, name = 'project'): TestRepository {
  const project = sandbox.repository(name);
  project.commit('Start', { a: twentyLines(), b: 'b\n' });
  change(project);
  return project;
}

async function stash(project: TestRepository, part: StashPart) {
  await stashPart(await openRepository(project.root), part, '');
}

function resultIn(project: TestRepository) {
  const { index, files } = stateOf(project);
  return { index, files, stash: project.git('rev-parse', 'stash^{tree}', 'stash^2^{tree}') };
}

const partlyStaged: Change = (project) => {
  project.write({ a: twentyLines({ 2: 'staged' }) }).git('add', 'a');
  project.write({ a: twentyLines({ 2: 'staged', 10: 'one', 19: 'two' }), loose: 'loose\n' });
};

test.each<[string, Change]>([
  ['a partly staged file', partlyStaged],
  [
    'a new file, a deletion and a change of mode',
    (project) => {
      chmodSync(project.path('a'), 0o755);
      project.write({ 'new/文 件': 'new\n', b: null }).git('add', '.');
    },
  ],
  ['a rename', (project) => project.git('mv', 'a', 'c')],
  [
    'a file whose line ends Git converts',
    (project) => {
      project.git('config', 'core.autocrlf', 'true');
      partlyStaged(project);
      project.write({ a: project.read('a').replaceAll('\n', '\r\n') });
    },
  ],
])('stashing what is staged of %s does as Git does, and can be undone', async (_, change) => {
  const [ours, gits] = [started(change), started(change, 'twin')];
  const before = stateOf(ours);
  gits.git('stash', 'push', '--staged');
  await stash(ours, { staged: true });
  expect(resultIn(ours)).toEqual(resultIn(gits));
  await undoLast(ours);
  expect(stateOf(ours)).toEqual(before);
});

test('stashing a hunk of a partly staged file does as Git does, and can be undone', async () => {
  const [ours, gits] = [started(partlyStaged), started(partlyStaged, 'twin')];
  const before = stateOf(ours);
  gits.gitBytes(['stash', 'push', '--patch'], 'n\ny\nn\n');
  await stash(ours, {
    staged: false,
    lines: await selectLines(ours, 'unstaged', 'a', { removed: [10], added: [10] }),
  });
  expect(resultIn(ours)).toEqual(resultIn(gits));
  await undoLast(ours);
  expect(stateOf(ours)).toEqual(before);
});

test('some staged lines leave the index and the file, and the others stay', async () => {
  const project = started(partlyStaged);
  project.git('add', 'a');
  project.write({ a: twentyLines({ 2: 'staged', 6: 'later', 10: 'one', 19: 'two' }) });
  await stash(project, {
    staged: true,
    lines: await selectLines(project, 'staged', 'a', { removed: [10], added: [10] }),
  });
  const blob = (name: string) => String(project.gitBytes(['show', name]));
  expect([blob('stash:a'), blob(':a'), project.read('a')]).toEqual([
    twentyLines({ 10: 'one' }),
    twentyLines({ 2: 'staged', 19: 'two' }),
    twentyLines({ 2: 'staged', 6: 'later', 19: 'two' }),
  ]);
});

test.each<[string, Change, string]>([
  ['nothing', (project) => project.write({ a: 'edited\n' }), 'nothing to stash'],
  [
    'a line that has been edited again',
    (project) => {
      partlyStaged(project);
      project.write({ a: twentyLines({ 2: 'again' }) });
    },
    'overlap',
  ],
  [
    'a deletion with untracked work in its place',
    (project) => {
      project.git('rm', 'b');
      project.write({ 'b/inner': 'work\n' });
    },
    'overlap',
  ],
])('with %s staged, the stash is refused and nothing changes', async (_, change, reason) => {
  const project = started(change);
  const before = stateOf(project);
  await expect(stash(project, { staged: true })).rejects.toThrow(reason);
  expect(stateOf(project)).toEqual(before);
});
