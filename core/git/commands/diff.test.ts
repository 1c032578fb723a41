import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { loseObject } from '../../../testing/lose-object';
import type { Comparison } from '../../schemas/git';
import { openRepository } from '../../settings/trust';
import { hunkId, type Patch } from '../formats/patch';
import type { Repository } from '../repository';
import { countChangedLines, listChangedFiles, readPatch, readPatchWithin } from './diff';

const numbered = (count: number) =>
  Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join('');
const modified = (path: string) => ({ path, oldPath: path, status: 'modified' }) as const;
const signs = { context: ' ', removed: '-', added: '+' };

function linesOf({ hunks }: Patch): string[] {
  return hunks.flatMap(({ lines }) => lines.map(({ kind, bytes }) => signs[kind] + bytes.toString('latin1')));
}

async function everyPatch(repository: Repository, comparison: Comparison) {
  const files = await listChangedFiles(repository, comparison);
  const patches = files.map(async (file) => [
    file.path,
    linesOf(await readPatch(repository, comparison, file)),
  ]);
  return Object.fromEntries(await Promise.all(patches));
}

test('odd names are listed, counted and diffed, each by itself', async () => {
  const portable = ['é 说明.txt', '-n', 'HEAD', '[a].txt', 'a.txt', 'x b/a.txt'];
  const names = [
    ...portable,
    ...(process.platform === 'win32' ? [] : [':x', '*', '"q"\\', 'a\nb', 'a\tb\x01\x7f']),
  ];
  const each = <T>(value: (index: number) => T) =>
    Object.fromEntries(names.map((name, index) => [name, value(index)]));
  const project = sandbox.repository().write(each((index) => `${index}\n`));
  const repository = await openRepository(project.root);
  const created = each((index) => [`+${index}\n`]);
  expect(await everyPatch(repository, { kind: 'unstaged' })).toEqual(created);
  project.git('add', '--all');
  expect(await everyPatch(repository, { kind: 'staged' })).toEqual(created);

  const from = project.commit('Add');
  const comparison = {
    kind: 'commits',
    from,
    to: project.commit(
      'Change',
      each(() => 'new\n'),
    ),
  } as const;
  expect(await everyPatch(repository, comparison)).toEqual(each((index) => [`-${index}\n`, '+new\n']));
  expect(Object.fromEntries(await countChangedLines(repository, comparison))).toEqual(
    each(() => ({ additions: 1, deletions: 1, binary: false })),
  );
});

test("the user's display settings and locale change nothing, and run nothing", async () => {
  const project = sandbox.repository();
  project.commit('Start', { 'a.txt': `\n${numbered(20)}`, '.gitattributes': '*.txt diff=loud\n' });
  project.write({ 'a.txt': `\n${numbered(20).replace('line 2\n', 'two\n')}`, '新.txt': 'new\n' });
  const repository = await openRepository(project.root);
  const plain = await everyPatch(repository, { kind: 'unstaged' });
  expect(Object.keys(plain)).toEqual(['a.txt', '新.txt']);

  const program = sandbox.folder('tools').script('spy', `touch "${project.path('.git/ran')}"`);
  const settings = {
    'diff.noprefix': 'true',
    'diff.mnemonicPrefix': 'true',
    'diff.external': program,
    'diff.loud.textconv': program,
    'diff.suppressBlankEmpty': 'true',
    'color.ui': 'always',
    'color.diff': 'always',
  };
  for (const [key, value] of Object.entries(settings)) project.git('config', '--global', key, value);
  Object.assign(process.env, { LANGUAGE: 'zh_CN', LC_ALL: 'zh_CN.UTF-8', GIT_DIFF_OPTS: '-u0' });
  expect(await everyPatch(repository, { kind: 'unstaged' })).toEqual(plain);
  expect(project.has('.git/ran')).toBe(false);
});

test('a file that a folder replaced has only its own lines', async () => {
  const project = sandbox.repository('project', '--object-format=sha256');
  const from = project.commit('File', { thing: 'was a file\n' });
  const to = project.commit('Folder', { thing: null, 'thing/inside': 'now inside\n' });
  expect(await everyPatch(await openRepository(project.root), { kind: 'commits', from, to })).toEqual({
    thing: ['-was a file\n'],
    'thing/inside': ['+now inside\n'],
  });
});

test('bytes, line ends and lines that look like headers survive', async () => {
  const project = sandbox.repository();
  project.commit('Start', { a: Buffer.from('caf\xe9\r\n-- a/a\nend', 'latin1') });
  project.write({ a: Buffer.from('caf\xe9\r\n@@ -1 +1 @@\nend\n', 'latin1') });
  expect(await everyPatch(await openRepository(project.root), { kind: 'unstaged' })).toEqual({
    a: [' caf\xe9\r\n', '--- a/a\n', '-end', '+@@ -1 +1 @@\n', '+end\n'],
  });
});

test('a touched file is not a change, and a conflicted one is listed once', async () => {
  const project = sandbox.repository();
  project.commit('Start', { clash: 'base\n', touched: 'same\0' });
  project.git('switch', '-qc', 'other');
  project.commit('Theirs', { clash: 'theirs\n' });
  project.git('switch', '-q', 'main');
  project.commit('Ours', { clash: 'ours\n' });
  project.gitStops('merge', 'other');
  utimesSync(project.path('touched'), 1, 1);
  const repository = await openRepository(project.root);
  expect(await listChangedFiles(repository, { kind: 'unstaged' })).toMatchObject([
    { path: 'clash', status: 'conflicted' },
  ]);
  expect((await everyPatch(repository, { kind: 'unstaged' })).clash).toContain('+theirs\n');
});

test('a version follows the bytes and not the context, and so does a hunk id', async () => {
  const project = sandbox.repository();
  project.commit('Start', { a: numbered(30) });
  const repository = await openRepository(project.root);
  const read = (context: number) => readPatch(repository, { kind: 'unstaged' }, modified('a'), { context });
  const ids = (patch: Patch) => patch.hunks.map((hunk) => hunkId('a', patch, hunk));
  project.write({ a: `top\n${numbered(30)}bottom\n` });
  const first = await read(3);
  expect(new Set(ids(first)).size).toBe(2);
  expect((await read(100)).version).toBe(first.version);
  project.write({ a: `top\n${numbered(30)}BOTTOM\n` });
  expect(ids(await read(3))).not.toContain(ids(first)[0]);
});

test('files are listed when finding renames needs a missing object', async () => {
  const project = sandbox.repository();
  const from = project.commit('Start', { old: numbered(30) });
  const to = project.commit('Move', { old: null, moved: numbered(31) });
  const repository = await openRepository(project.root);
  const list = () => listChangedFiles(repository, { kind: 'commits', from, to });
  expect(await list()).toMatchObject([{ status: 'renamed', oldPath: 'old', path: 'moved' }]);
  loseObject(project, `${from}:old`);
  expect(await list()).toMatchObject([{ status: 'added' }, { status: 'deleted' }]);
});

test('a working file is listed though its old content is missing', async () => {
  const project = sandbox.repository();
  project.commit('Start', { lost: 'content\n' });
  loseObject(project.write({ lost: null }), 'HEAD:lost');
  const files = await listChangedFiles(await openRepository(project.root), { kind: 'uncommitted' });
  expect(files).toMatchObject([{ path: 'lost', status: 'deleted' }]);
});

test('a patch stops at its limits', async () => {
  const project = sandbox.repository();
  project.commit('Start', { a: '' });
  const repository = await openRepository(project.write({ a: numbered(100_000) }).root);
  const roomy = { fileBytes: 1e8, outputBytes: 1e8, outputLines: 1e8 };
  const read = (limit: object) =>
    readPatchWithin(repository, { kind: 'unstaged' }, modified('a'), { ...roomy, ...limit });
  expect(await read({ fileBytes: 1000 })).toMatchObject({ binary: true, truncated: false });
  for (const limit of [{ outputBytes: 1000 }, { outputLines: 1000 }]) {
    const patch = await read(limit);
    expect(patch.truncated).toBe(true);
    expect(linesOf(patch).length).toBeLessThan(50_000);
  }
});
