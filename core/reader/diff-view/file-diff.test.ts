import { symlinkSync } from 'node:fs';
import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { loseObject } from '../../../testing/lose-object';
import type { TestRepository } from '../../../testing/sandbox';
import { readPatch } from '../../git/commands/diff';
import type { DiffSubject, FileDiffRequest } from '../../schemas/diff';
import { openRepository } from '../../settings/trust';
import { readFileDiff } from './file-diff';
import { readOutline } from './outline';

type Content = string | Buffer;
const unstaged = { kind: 'working', staged: false } as const;

async function diffsOf(
  project: TestRepository,
  subject: DiffSubject,
  options: Partial<FileDiffRequest> = {},
) {
  const repository = await openRepository(project.root);
  const { sections } = await readOutline(repository, subject);
  const request = { ignoreWhitespace: false, anyway: false, ...options };
  return Promise.all(
    sections.flatMap(({ comparison, files }) =>
      files.map((file) => readFileDiff(repository, { comparison, file, ...request })),
    ),
  );
}

function edited(before: Content, after: Content, name = 'file') {
  const project = sandbox.repository();
  project.commit('Start', { [name]: before });
  project.write({ [name]: after });
  return {
    project,
    read: async (options?: Partial<FileDiffRequest>) => (await diffsOf(project, unstaged, options))[0],
  };
}

test('a secret is shown whole, with the version that staging checks', async () => {
  const { project, read } = edited(`${'x\n'.repeat(9)}KEY=1\n`, `${'x\n'.repeat(9)}KEY=2\nmore`, '.env');
  const file = { path: '.env', oldPath: '.env', status: 'modified' } as const;
  const { version } = await readPatch(await openRepository(project.root), { kind: 'unstaged' }, file);
  expect(await read()).toMatchObject({
    version,
    isWhole: true,
    runs: [
      { kind: 'context', oldStart: 1, newStart: 1, lines: Array(9).fill('x\n') },
      { kind: 'removed', oldStart: 10, lines: ['KEY=1\n'] },
      { kind: 'added', newStart: 10, lines: ['KEY=2\n', 'more'] },
    ],
  });
});

test.each([
  ['gbk', '// 这是一个中文注释，用来说明程序\n'],
  ['shift_jis', '// これは日本語のコメントです\n'],
  ['windows-1252', '// Größe des Cafés\n'],
  ['utf-16le', '// 上海\r\n'],
  ['utf-16be', '// 上海\r\n'],
])('%s reads as text', async (encoding, line) => {
  const bytes = (text: string) => encode(text, encoding, { addBOM: encoding.startsWith('utf') });
  expect(await edited(bytes(`${line}a\n`), bytes(`${line}b\n`)).read()).toMatchObject({
    encodings: { after: { encoding } },
    version: expect.any(String),
    runs: [
      { lines: [line] },
      { kind: 'removed', oldStart: 2, lines: ['a\n'] },
      { kind: 'added', newStart: 2, lines: ['b\n'] },
    ],
  });
});

test('each side of a converted file is read in its own encoding', async () => {
  expect(await edited(encode('Größe des Cafés\n', 'latin1'), '\uFEFFGröße des Cafés\n').read()).toMatchObject(
    {
      encodings: { before: { encoding: 'windows-1252' }, after: { encoding: 'utf-8', hasMark: true } },
      runs: [{ lines: ['Größe des Cafés\n'] }, { lines: ['Größe des Cafés\n'] }],
    },
  );
});

test('a guess is flagged, and the attribute `encoding` overrules it', async () => {
  const { project, read } = edited(encode('Мир\n', 'cp1251'), encode('Дом\n', 'cp1251'));
  expect(await read()).toMatchObject({ encodings: { after: { unsure: true } } });
  project.write({ '.git/info/attributes': 'file encoding=cp1251\n' });
  expect(await read()).toMatchObject({
    encodings: { after: { encoding: 'windows-1251', unsure: false } },
    runs: [{ lines: ['Мир\n'] }, { lines: ['Дом\n'] }],
  });
});

test('lines cannot be staged while whitespace is ignored', async () => {
  expect(await edited('a\nb\n', '  a\nc\n').read({ ignoreWhitespace: true })).toMatchObject({
    version: null,
    runs: [{ kind: 'context' }, { lines: ['b\n'] }, { lines: ['c\n'] }],
  });
});

test.each([
  ['lineLength', 2_000_000, `${'x'.repeat(2_000_000)}\n`],
  ['lines', 10_001, 'x\n'.repeat(10_001)],
])('a diff is held back for its %s, and given on request', async (reason, amount, text) => {
  const { read } = edited('', text);
  expect(await read()).toEqual({ kind: 'held', reason, amount });
  expect(await read({ anyway: true })).toMatchObject({ kind: 'text', truncated: false });
});

test('a large file gives only its changes, or only its start', async () => {
  const large = `${'x'.repeat(99)}\n`.repeat(80_000);
  const { project, read } = edited(large, `${large}end\n`);
  expect(await read()).toEqual({ kind: 'held', reason: 'bytes', amount: 8_000_004 });
  expect(await read({ anyway: true })).toMatchObject({
    isWhole: false,
    runs: [{ kind: 'context', newStart: 79_998 }, { lines: ['end\n'] }],
  });
  project.write({ file: null });
  expect(await read({ anyway: true })).toMatchObject({ truncated: true, version: null });
});

test('an image comes with its bytes, and another binary file with its size', async () => {
  const [before, after] = [Buffer.of(0, 1), Buffer.of(0, 1, 2)];
  const project = sandbox.repository();
  project.commit('Start', { 'a.bin': before, 'b.PNG': before });
  expect(await diffsOf(project.write({ 'a.bin': null, 'b.PNG': after }), unstaged)).toEqual([
    { kind: 'binary', before: { size: 2 }, after: null },
    { kind: 'binary', before: { size: 2, picture: before }, after: { size: 3, picture: after } },
  ]);
});

test('an LFS pointer gives the object that it stands for', async () => {
  const pointer = (digit: string) =>
    `version https://git-lfs.github.com/spec/v1\noid sha256:${digit.repeat(64)}\nsize ${digit}00\n`;
  expect(await edited(pointer('1'), pointer('2')).read()).toEqual({
    kind: 'lfs',
    before: { id: '1'.repeat(64), size: 100 },
    after: { id: '2'.repeat(64), size: 200 },
  });
});

test('a submodule gives its commits, and says when it is dirty', async () => {
  const project = sandbox.repository();
  const inner = sandbox.repository('project/inner');
  const before = inner.commit('One', { a: '1' });
  expect(await diffsOf(project, unstaged)).toMatchObject([{ kind: 'submodule', after: null }]);
  project.commit('Start');
  const after = inner.commit('Two');
  inner.write({ a: '2' });
  expect(await diffsOf(project, unstaged)).toEqual([{ kind: 'submodule', before, after, isDirty: true }]);
});

test.skipIf(process.platform === 'win32')('a link gives its target, and is never followed', async () => {
  const project = sandbox.repository();
  const outside = sandbox.folder('outside').write({ secret: 'secret' });
  symlinkSync(outside.root, project.path('link'));
  const link = { kind: 'link', before: null, after: outside.root };
  expect(await diffsOf(project, unstaged)).toEqual([link]);
  expect(await diffsOf(project, { kind: 'commit', id: project.commit('Link'), parent: 0 })).toEqual([link]);

  project.write({ new: '' });
  for (const path of ['../outside/secret', 'link/secret', '.git/config']) {
    const file = {
      path,
      oldPath: path,
      status: 'untracked',
      oldMode: null,
      newMode: null,
      oldId: null,
      newId: null,
    } as const;
    await expect(diffsOf(project, unstaged, { file })).rejects.toMatchObject({ code: 'path_refused' });
  }
});

test('a missing object or commit is named', async () => {
  const project = sandbox.repository();
  const id = project.commit('Start', { lost: 'content\n' });
  const blob = loseObject(project.write({ lost: null }), 'HEAD:lost');
  await expect(diffsOf(project, { kind: 'commit', id, parent: 0 })).rejects.toThrow(
    'This clone lacks the content of lost.',
  );
  await expect(diffsOf(project, { kind: 'commit', id: blob, parent: 0 })).rejects.toThrow(
    'No commit is named',
  );
});
