import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { propose, run, stateOf, undoLast } from '../../../testing/plans';
import { tool } from '../../../testing/tools';
import { listStagedWarnings } from '../../changes/commit-warnings';
import { stageFiles } from '../../changes/stage-files';
import { withWriteLock } from '../../git/lock';
import { createStash } from '../../refs/create-stash';
import { inEnglish } from '../../schemas/message';
import { openRepository } from '../../settings/trust';

test('an edited skip-worktree file is left alone', async () => {
  const project = sandbox.repository();
  project.commit('Start', { config: 'shared', other: 'one' });
  project.git('update-index', '--skip-worktree', 'config');
  project.write({ config: 'mine', other: 'two' });
  await run(project, { kind: 'commit', commits: [{ message: 'All', paths: ['.'] }] });
  await run(project.write({ other: 'three' }), { kind: 'discard', paths: ['.'] });
  expect([project.read('config'), project.read('other'), project.git('show', 'HEAD:config')]).toEqual([
    'mine',
    'two',
    'shared',
  ]);
  project.gitStops('restore', 'config');
  await expect(propose(project, { kind: 'discard', paths: ['config'] })).rejects.toThrow('skip-worktree');
});

test('untracked files that status hides are only taken by name', async () => {
  const home = sandbox.repository();
  home.commit('Start', { 'dot/rc': 'one' });
  home.git('config', 'status.showUntrackedFiles', 'no');
  home.write({ 'dot/rc': 'two', 'dot/history': 'private', 'photo.txt': 'private' });
  const repository = await openRepository(home.root);
  expect((await tool(home, 'get_status')).files).toMatchObject([{ path: 'dot/rc' }]);
  expect((await tool(home, 'get_diff')).files).toMatchObject([{ path: 'dot/rc' }]);
  await withWriteLock(repository, (lock) => stageFiles(lock, {}));
  await run(home, { kind: 'commit', commits: [{ message: 'All', paths: ['.'] }] });
  for (const path of ['.', 'dot'])
    await run(home.write({ 'dot/rc': 'three' }), { kind: 'discard', paths: [path] });
  home.write({ 'dot/rc': 'four' });
  await createStash(repository, { untracked: true, message: '' });
  expect([home.read('dot/rc'), home.git('status', '--short', '-uall')]).toEqual([
    'two',
    '?? dot/history\n?? photo.txt',
  ]);
  await run(home, { kind: 'discard', paths: ['photo.txt'] });
  expect(home.git('status', '--short', '-uall')).toBe('?? dot/history');
});

test('discarding a renamed file brings its old name back, but not over a new file', async () => {
  const project = sandbox.repository();
  project.commit('Start', { a: 'text\n' });
  project.git('mv', 'a', 'b');
  const renamed = stateOf(project);
  await run(project, { kind: 'discard', paths: ['b'] });
  expect([project.git('status', '--short'), project.read('a')]).toEqual(['', 'text\n']);
  await undoLast(project);
  expect(stateOf(project)).toEqual(renamed);
  await run(project.write({ a: 'another' }), { kind: 'discard', paths: ['b'] });
  expect([project.git('status', '--short'), project.read('a')]).toEqual([' M a', 'another']);
});

test.each([
  ['filter=lfs', 'predates the Git LFS rule'],
  ['text', 'has CRLF'],
  ['ident', 'predates the ident rule'],
  ['filter=upper', 'predates the filter rule'],
  ['text=auto', null],
])('a discard says so if a blob that predates %s stays modified', async (rule, cause) => {
  const project = sandbox.repository();
  project.git('config', '--global', 'filter.upper.clean', 'tr a-z A-Z');
  if (rule === 'filter=lfs') project.git('lfs', 'install', '--skip-repo');
  project.commit('Start', { 'old.dat': 'one $Id: 1 $\r\n' });
  project
    .write({ '.gitattributes': `*.dat ${rule}\n`, 'new.dat': 'new\n' })
    .git('add', '.gitattributes', 'new.dat');
  project.git('commit', '--message=Rule');
  project.write({ 'old.dat': 'edited', 'new.dat': 'edited' });
  const { preview } = await run(project, { kind: 'discard', paths: ['.'] });
  const isModified = project.git('hash-object', 'old.dat') !== project.git('rev-parse', 'HEAD:old.dat');
  // `hash-object` has no index in which to see that `text=auto` leaves this blob alone.
  expect(cause ? isModified : project.git('status', '--short') === '').toBe(true);
  const expected = cause ? [expect.stringMatching(`^old.dat will stay modified.*${cause}`)] : [];
  expect(preview.warnings.filter((warning) => warning.includes('modified'))).toEqual(expected);
});

test('a commit warns of an embedded repository and a huge file, and not of a submodule', async () => {
  const project = sandbox.repository();
  project.commit('Start');
  for (const name of ['embedded', 'declared']) sandbox.repository(`project/${name}`).commit('Inner');
  project.write({ '.gitmodules': '[submodule "declared"]\npath = declared\nurl = ../x\n', huge: '' });
  const left = await propose(project, { kind: 'commit', commits: [{ message: 'All', paths: ['.'] }] });
  expect(left.preview.warnings).toContain('embedded is a repository of its own, so it is left out.');
  truncateSync(project.path('huge'), 110 * 2 ** 20);
  project.git('add', '--all');
  const expected = [
    expect.stringMatching('^embedded is a repository'),
    expect.stringMatching('^huge is 110 MB'),
  ];
  expect(inEnglish(await listStagedWarnings(await openRepository(project.root)))).toEqual(expected);
  expect(
    (await propose(project, { kind: 'commit', commits: [{ message: 'All' }] })).preview.warnings,
  ).toEqual(expected);
});
