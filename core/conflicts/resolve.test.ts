import { readFileSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { diverged } from '../../testing/diverged';
import { sandbox } from '../../testing/isolate';
import { undo } from '../journal/undo';
import { findConflicts } from '../schemas/conflict-markers';
import { openRepository } from '../settings/trust';
import { readConflict } from './file';
import { resolveConflict, takeSideOfFiles } from './resolve';

const latin1 = (text: string) => Buffer.from(text, 'latin1');
const tenLines = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten\n';

/** Merges main into feature, so feature is "ours". */
async function merging(files) {
  const git = diverged(sandbox, files);
  git.gitStops('merge', 'main');
  const repository = await openRepository(git.root);
  const resolve = async (path, resolution) =>
    resolveConflict(repository, path, (await readConflict(repository, path)).version, resolution);
  return { git, repository, resolve };
}

test('an edited result keeps the encoding and each line end of the lines around it', async () => {
  const around = (line: string) => latin1(`caf\xe9\r\n}\n}\r\n${line}\n}\r\n}\nna\xefve`);
  const { git, repository, resolve } = await merging({
    base: { a: around('base') },
    main: { a: around('main') },
    feature: { a: around('mine') },
  });
  git.write({ '.git/info/attributes': 'a encoding=latin1\n' });
  expect(await readConflict(repository, 'a')).toMatchObject({
    kind: 'text',
    theirs: expect.stringContaining('café'),
  });

  await expect(resolve('a', { kind: 'text', text: 'café\n中', resolved: true })).rejects.toMatchObject({
    message: expect.stringContaining('Line 2'),
  });
  await resolve('a', { kind: 'text', text: 'café\n}\n}\nmain\nété\n}\n}\nnaïve', resolved: true });
  expect(readFileSync(git.path('a'))).toEqual(around('main\n\xe9t\xe9'));
  expect(git.git('status', '--porcelain')).toBe('M  a');
});

test('a byte order mark stays, and undo brings the conflict back', async () => {
  const { git, repository, resolve } = await merging({
    base: { a: '\uFEFFtop\nbase\n' },
    main: { a: '\uFEFFtop\nmain\n' },
    feature: { a: '\uFEFFtop\nmine\n' },
  });
  const conflicted = git.read('a');
  await resolve('a', { kind: 'text', text: 'top\nboth\n', resolved: true });
  expect(git.read('a')).toBe('\uFEFFtop\nboth\n');

  await undo(repository, { kind: 'undo' });
  expect([git.read('a'), git.git('status', '--porcelain')]).toEqual([conflicted, 'UU a']);
});

test('a file that changed on disk meanwhile is not overwritten', async () => {
  const { git, repository } = await merging({
    base: { a: 'base\n' },
    main: { a: 'main\n' },
    feature: { a: 'mine\n' },
  });
  const { version } = await readConflict(repository, 'a');
  git.write({ a: 'edited elsewhere\n' });
  await expect(
    resolveConflict(repository, 'a', version, { kind: 'side', side: 'ours' }),
  ).rejects.toMatchObject({ code: 'stale' });
  expect(git.read('a')).toBe('edited elsewhere\n');
});

test('markers of another length are found', async () => {
  const base = { '.gitattributes': 'a conflict-marker-size=12\n', a: 'base\n' };
  const { repository } = await merging({ base, main: { a: 'main\n=======\n' }, feature: { a: 'mine\n' } });
  const { result, markerSize } = await readConflict(repository, 'a');
  expect(findConflicts(result.split('\n'), markerSize)).toEqual([
    { start: 1, end: 6, ours: ['mine'], base: null, theirs: ['main', '======='] },
  ]);
});

test.each([
  ['ours', true],
  ['theirs', false],
])('changed here and deleted there: taking %s', async (side, stays) => {
  const { git, repository, resolve } = await merging({
    base: { '*': 'base\n', b: 'b' },
    main: { '*': null },
    feature: { '*': 'mine\n' },
  });
  expect(await readConflict(repository, '*')).toMatchObject({
    kind: 'deleted',
    present: { ours: true, theirs: false },
  });
  await resolve('*', { kind: 'side', side });
  expect([git.has('*'), git.has('b'), git.git('ls-files', '--unmerged')]).toEqual([stays, true, '']);
});

test('renamed on both sides: one choice settles all three names, with both edits', async () => {
  const { git, repository, resolve } = await merging({
    base: { old: tenLines },
    main: { old: null, theirs: tenLines.replace('one', '1') },
    feature: { old: null, mine: tenLines.replace('ten', '10') },
  });
  expect(await readConflict(repository, 'old')).toMatchObject({
    kind: 'renamed',
    renames: [{ to: 'mine' }, { to: 'theirs' }],
  });
  await resolve('mine', { kind: 'side', side: 'theirs' });
  expect([git.git('ls-files'), git.has('mine')]).toEqual(['theirs', false]);
  expect(git.read('theirs')).toBe(tenLines.replace('one', '1').replace('ten', '10'));
});

test('a binary file takes one side whole', async () => {
  const { git, repository, resolve } = await merging({
    base: { a: '\0base' },
    main: { a: '\0main!' },
    feature: { a: '\0mine' },
  });
  expect(await readConflict(repository, 'a')).toMatchObject({
    kind: 'binary',
    sizes: { ours: 5, theirs: 6 },
  });
  await resolve('a', { kind: 'side', side: 'theirs' });
  expect([git.read('a'), git.git('status', '--porcelain')]).toEqual(['\0main!', 'M  a']);
});

test('a link takes one side as a link', async () => {
  const git = diverged(sandbox, { base: { a: 'a' }, main: {}, feature: {} });
  for (const branch of ['main', 'feature']) {
    git.git('switch', branch);
    rmSync(git.path('link'), { force: true });
    symlinkSync(`to-${branch}`, git.path('link'));
    git.commit('Link');
  }
  git.gitStops('merge', 'main');
  const repository = await openRepository(git.root);
  const { kind, version } = await readConflict(repository, 'link');
  await resolveConflict(repository, 'link', version, { kind: 'side', side: 'theirs' });
  expect([kind, readlinkSync(git.path('link'))]).toEqual(['link', 'to-main']);
});

test('one side is taken for a folder and a file in one step, which can be undone', async () => {
  const version = (text) => ({ 'lib/a': text, 'lib/b': text, c: text, d: text });
  const { git, repository } = await merging({
    base: version('base\n'),
    main: { ...version('main\n'), c: null },
    feature: version('mine\n'),
  });
  const state = () => [git.git('ls-files', '--stage'), git.read('lib/a'), git.read('lib/b'), git.read('c')];
  const before = state();
  await takeSideOfFiles(repository, ['lib/', 'c'], 'theirs');
  expect(git.git('status', '--porcelain')).toBe('D  c\nUU d\nM  lib/a\nM  lib/b');
  expect(git.read('lib/b')).toBe('main\n');
  await expect(takeSideOfFiles(repository, ['c'], 'ours')).rejects.toMatchObject({ code: 'stale' });
  await undo(repository, {});
  expect(state()).toEqual(before);
});
