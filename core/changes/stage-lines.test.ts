import { chmodSync, readFileSync } from 'node:fs';
import { encode } from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { needs } from '../../testing/needs';
import type { TestRepository } from '../../testing/sandbox';
import { selectLines } from '../../testing/shown-diff';
import { withWriteLock } from '../git/lock';
import { openRepository } from '../settings/trust';
import { discardLines, type PickedLines } from './apply-lines';
import { readSelectedLines } from './selected-lines';
import { stageLines, unstageLines } from './stage-lines';

const bytes = (text: string) => Buffer.from(text, 'latin1');

/** Selects lines as the diff view does. Each action runs later, as a click would. */
async function select(
  project: TestRepository,
  kind: 'staged' | 'unstaged',
  lines: Partial<PickedLines>,
  path = 'f',
) {
  const repository = await openRepository(project.root);
  const selection = await selectLines(project, kind, path, lines);
  return {
    stage: () => withWriteLock(repository, (lock) => stageLines(lock, selection)),
    unstage: () => withWriteLock(repository, (lock) => unstageLines(lock, selection)),
    async discard() {
      const { patch } = await readSelectedLines(repository, kind, selection);
      return discardLines(readFileSync(project.path(path)), patch, selection).toString('latin1');
    },
  };
}

function edited(committed: string, onDisk: string | null, setUp?: (project: TestRepository) => unknown) {
  const project = sandbox.repository();
  project.commit('Start', { f: bytes(committed) });
  setUp?.(project);
  return project.write({ f: onDisk === null ? null : bytes(onDisk) });
}

const inIndex = (project: TestRepository, path = 'f') =>
  project.gitBytes(['cat-file', 'blob', `:0:${path}`]).toString('latin1');
const autocrlf = (project: TestRepository) => project.git('config', 'core.autocrlf', 'true');
const textAuto = (project: TestRepository) => project.write({ '.git/info/attributes': '* text=auto\n' });
const first = { removed: [1], added: [1] };

describe('staging lines', () => {
  test.each([
    ['a CRLF blob with autocrlf', 'a\r\nb\r\nc\r\n', 'A\r\nb\r\nC\r\n', 'A\r\nb\r\nc\r\n', autocrlf],
    ['an LF blob with autocrlf', 'a\nb\nc\n', 'A\r\nb\r\nC\r\n', 'A\nb\nc\n', autocrlf],
    ['a CRLF blob with text=auto', 'a\r\nb\r\nc\r\n', 'A\r\nb\r\nC\r\n', 'A\r\nb\r\nc\r\n', textAuto],
    ['an LF blob with text=auto', 'a\nb\nc\n', 'A\r\nb\r\nC\r\n', 'A\nb\nc\n', textAuto],
    ['Windows-1252', 'caf\xe9\n\x80\nc\n', 'th\xe9\n\x80\nC\n', 'th\xe9\n\x80\nc\n', undefined],
    ['GBK', '\xc4\xe3\n\x81\x5c\nc\n', '\xba\xc3\n\x81\x5c\nC\n', '\xba\xc3\n\x81\x5c\nc\n', undefined],
    ['a BOM', '\xef\xbb\xbfa\nb\nc\n', '\xef\xbb\xbfA\nb\nC\n', '\xef\xbb\xbfA\nb\nc\n', undefined],
    ['two adjacent changed lines', 'a\nb\n', 'A\nB\n', 'A\nb\n', undefined],
  ])('changes only the first line of %s', async (_, committed, onDisk, expected, setUp) => {
    const project = edited(committed, onDisk, setUp);
    await (await select(project, 'unstaged', first)).stage();
    expect(inIndex(project)).toBe(expected);
    expect(readFileSync(project.path('f'), 'latin1')).toBe(onDisk);
  });

  test.each([
    ['a\nb', 'a\nx\nb\n', { added: [2] }, 'a\nx\nb'],
    ['a\nb', 'a\nb\nc\n', { added: [3] }, 'a\nb\nc\n'],
    ['a\r\nb', 'a\r\nb\r\nc', { added: [3] }, 'a\r\nb\r\nc'],
    ['a\nb\n', 'A', first, 'A\nb\n'],
    ['a\nb\n', 'x\ny\nA\nB\n', { removed: [1], added: [1, 2, 3] }, 'x\ny\nA\nb\n'],
    ['p\nq\na\nb\n', 'A\nB\n', { removed: [4], added: [2] }, 'p\nq\na\nB\n'],
  ])('from %j to %j, %j gives %j', async (committed, onDisk, lines, expected) => {
    const project = edited(committed, onDisk);
    await (await select(project, 'unstaged', lines)).stage();
    expect(inIndex(project)).toBe(expected);
  });

  test('a selection is stale once an editor inserts lines above it', async () => {
    const project = edited('a\nb\n', 'a\nB\n');
    const selection = await select(project, 'unstaged', { removed: [2], added: [2] });
    project.write({ f: 'new\na\nB\n' });
    await expect(selection.stage()).rejects.toMatchObject({ code: 'stale' });
    expect(inIndex(project)).toBe('a\nb\n');
  });

  test('an unchanged line, and a binary file, are refused', async () => {
    const project = edited('a\nb\n', 'a\nB\n').write({ image: '\0\n' });
    const refused = { code: 'invalid_argument' };
    await expect((await select(project, 'unstaged', first)).stage()).rejects.toMatchObject(refused);
    await expect((await select(project, 'unstaged', { added: [1] }, 'image')).stage()).rejects.toMatchObject(
      refused,
    );
  });

  test('part of a new file is staged with its mode and line ends, before any commit', async () => {
    needs('modes');
    const path = 'bin/-新 "tool"';
    const project = sandbox.repository('project', '--object-format=sha256');
    project.write({ [path]: 'a\r\nb\r\n', '.gitattributes': 'bin/* text\n' });
    chmodSync(project.path(path), 0o755);
    await (await select(project, 'unstaged', { added: [2] }, path)).stage();
    expect(inIndex(project, path)).toBe('b\n');
    expect(project.git('ls-files', '--stage')).toMatch(/^100755/);

    await (await select(project, 'staged', { added: [1] }, path)).unstage();
    expect(project.git('ls-files')).toBe('');
  });

  test('a deletion is staged and unstaged a line at a time', async () => {
    const project = edited('a\nb\n', null);
    await (await select(project, 'unstaged', { removed: [1] })).stage();
    expect(inIndex(project)).toBe('b\n');
    await (await select(project, 'unstaged', { removed: [1] })).stage();
    expect(project.git('status', '--short')).toBe('D  f');
    await (await select(project, 'staged', { removed: [1] })).unstage();
    expect(inIndex(project)).toBe('a\n');
  });

  test('unstaging a line of a renamed file keeps the rename', async () => {
    const rest = 'one\ntwo\nthree\nfour\n';
    const project = edited(`a\n${rest}z\n`, null).write({ g: `A\n${rest}Z\n` });
    project.git('add', '--all');
    await (await select(project, 'staged', first, 'g')).unstage();
    expect(inIndex(project, 'g')).toBe(`a\n${rest}Z\n`);
    expect(project.git('status', '--short')).toBe('RM f -> g');
  });
});

describe('UTF-16, which Git takes for binary', () => {
  test.each(['utf-16le', 'utf-16be'])('is staged, unstaged and discarded by line in %s', async (encoding) => {
    // One byte of 上 is a line feed.
    const file = (...lines: string[]) =>
      encode(lines.join('\r\n'), encoding, { addBOM: true }).toString('latin1');
    const project = edited(file('上', '😀', 'c'), file('下', '😀', 'C'));
    const selection = await select(project, 'unstaged', first);
    expect(await selection.discard()).toBe(file('上', '😀', 'C'));
    await selection.stage();
    expect(inIndex(project)).toBe(file('下', '😀', 'c'));
    await (await select(project, 'staged', { added: [1] })).unstage();
    expect(inIndex(project)).toBe(file('😀', 'c'));
  });

  test('is refused where a damaged character would not survive', async () => {
    const project = edited('\xff\xfea\0\n\0\0\xd8', '\xff\xfeA\0\n\0\0\xd8');
    const selection = await select(project, 'unstaged', first);
    await expect(selection.stage()).rejects.toMatchObject({ code: 'invalid_argument' });
  });
});

describe('discarding lines', () => {
  test.each([
    ['CRLF that Git converts', 'a\nb\nc\n', 'A\r\nb\r\nC\r\n', 'a\r\nb\r\nC\r\n'],
    ['mixed line ends', 'a\nb\nc\n', 'A\r\nb\nC\r\n', 'a\r\nb\nC\r\n'],
    ['a CRLF blob', 'a\r\nb\nc\n', 'A\nb\nC\n', 'a\r\nb\nC\n'],
  ])('keeps every other byte of %s', async (_, committed, onDisk, expected) => {
    const selection = await select(edited(committed, onDisk, autocrlf), 'unstaged', first);
    expect(await selection.discard()).toBe(expected);
  });

  test('is refused where Git re-encodes the file', async () => {
    needs('iconv');
    const project = edited('a\n', 'A\0\n\0', (it) =>
      it.write({ '.git/info/attributes': 'f working-tree-encoding=UTF-16LE\n' }),
    );
    const selection = await select(project, 'unstaged', first);
    await expect(selection.discard()).rejects.toMatchObject({ code: 'invalid_state' });
  });
});
