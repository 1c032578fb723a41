import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzing, oddPath, textOf } from '../../testing/fuzz';
import { sandbox } from '../../testing/isolate';
import { applyLines, linesOfHunks } from '../changes/apply-lines';
import { findConflicts } from '../schemas/conflict-markers';
import { openRepository } from '../settings/trust';
import { readBlame } from './commands/blame';
import { countChangedLines, listChangedFiles, readPatch } from './commands/diff';
import { listIndex, listTree } from './commands/entries';
import { listCommits, readCommit } from './commands/log';
import { searchCommits } from './commands/log-search';
import { readReflog } from './commands/reflog';
import { readStatus } from './commands/status';
import { listConfig } from './config/list';
import { parsePatch } from './formats/patch';
import { progressReader, withoutProgress } from './formats/progress';
import { splitRecords, streamRecords } from './formats/records';
import { redactUrls } from './formats/url';

const patchPieces = [
  '\n',
  '\n',
  '\r\n',
  '\r',
  ' ',
  '+',
  '-',
  '\\',
  'x',
  '\xe9',
  '@@ -1 +1 @@',
  '@@ -0,0 +1,2 @@ ',
  '\\ No newline at end of file',
  'diff --git a/x b/x',
  'Binary files ',
  'index ',
  '--- ',
  '<<<<<<< ',
  '=======',
  '>>>>>>> ',
];
const content = textOf(patchPieces, { minLength: 1, maxLength: 24 }).map((text) =>
  Buffer.from(text, 'latin1'),
);
const words = textOf(
  [
    'a',
    ' ',
    '\t',
    '\x01',
    '\x1e',
    '%x00',
    '"',
    '\\',
    '项',
    '\u2028',
    'filename ',
    'x\n\nauthor ',
    '{',
    ':000000 ',
  ],
  { maxLength: 6 },
);
const files = fc
  .uniqueArray(fc.record({ path: oddPath, before: content, after: content }), {
    minLength: 4,
    maxLength: 6,
    selector: ({ path }) => path.split('/')[0],
  })
  .map((all) => all.map((file) => ({ ...file, after: Buffer.concat([file.after, Buffer.from('new')]) })));

let made = 0;

test('whatever the names, bytes and messages, what real Git prints is read back as it was written', async () => {
  const property = fc.asyncProperty(files, words, async (all, text) => {
    const project = sandbox.repository(`fuzz-${made++}`);
    const side = (name: 'before' | 'after') => Object.fromEntries(all.map((file) => [file.path, file[name]]));
    const pathsOf = (entries: readonly { path: string }[]) => entries.map(({ path }) => path).sort();
    const [paths, message] = [pathsOf(all), `m${text}m`];
    project.git('config', 'fuzz.value', message);
    const from = project.commit('First', side('before'));
    const repository = await openRepository(project.root);
    project.write(side('after'));
    expect(pathsOf((await readStatus(repository)).files)).toEqual(paths);
    const to = project.commit(message);
    const comparison = { kind: 'commits', from, to } as const;
    const changed = await listChangedFiles(repository, comparison);

    expect(pathsOf(changed)).toEqual(paths);
    expect([...(await countChangedLines(repository, comparison)).keys()].sort()).toEqual(paths);
    expect(pathsOf(await listTree(repository, to, { recursive: true }))).toEqual(paths);
    expect(pathsOf(await listIndex(repository, {}))).toEqual(paths);
    expect(await listConfig(repository)).toContainEqual({
      scope: 'local',
      key: 'fuzz.value',
      value: message,
    });
    expect(await readCommit(repository, to)).toMatchObject({ parents: [from], message });
    const history = [{ id: to }, { id: from }];
    expect(await listCommits(repository, [to])).toMatchObject(history);
    expect(await readReflog(repository, 'HEAD')).toMatchObject(history);
    for (const { path, before, after } of all) {
      const patch = await readPatch(repository, comparison, { path, oldPath: path, status: 'modified' });
      expect(applyLines(before, patch, linesOfHunks(patch.hunks))).toEqual(after);
      const { ranges, commits } = await readBlame(repository, path, { commit: to });
      expect(ranges.at(-1)).toMatchObject({ commit: to, path, previous: { commit: from, path } });
      expect(commits[to].author).toBe('Test Author');
      expect((await searchCommits(repository, [to], { path, limit: 5 })).commits).toMatchObject(history);
    }
  });
  const tab = { path: '\t', before: Buffer.from('a'), after: Buffer.from('new') };
  await fc.assert(property, { ...fuzzing(6), examples: [[[tab], '']] });
});

test('records do not depend on where the stream was cut', async () => {
  const output = textOf(['\0', 'a', '项', '😀', '\n'], { maxLength: 20 }).map((text) => Buffer.from(text));
  const property = fc.asyncProperty(output, fc.integer({ min: 1, max: 7 }), async (bytes, size) => {
    async function* chunks() {
      for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
    }
    expect((await Array.fromAsync(streamRecords(chunks()))).flat()).toEqual(splitRecords(bytes));
  });
  await fc.assert(property, fuzzing(200));
});

test('a damaged patch or conflict yields only lines that are in it', () => {
  const property = fc.property(content, (bytes) => {
    const lines = parsePatch(bytes).hunks.flatMap((hunk) => hunk.lines);
    expect(lines.every((line) => bytes.includes(line.bytes))).toBe(true);
    const rows = bytes.toString().split('\n');
    for (const { start, end } of findConflicts(rows)) {
      expect([rows[start - 1], rows[end - 1]].map((row) => row.slice(0, 7))).toEqual(['<<<<<<<', '>>>>>>>']);
    }
  });
  fc.assert(property, fuzzing(1000));
});

test("a server's messages give no impossible progress, and keep no password", () => {
  const stderr = textOf(
    ['remote: Receiving objects: ', '5', '00', '% (1/2)', '\r', '\n', ' ', "'", 'https://me:hunter2@host/'],
    { maxLength: 10 },
  );
  const property = fc.property(stderr, (text) => {
    progressReader(({ percent }) => expect(percent).toBeLessThanOrEqual(100))(`${text}\n`);
    expect(redactUrls(withoutProgress(text))).not.toContain('hunter2');
  });
  fc.assert(property, fuzzing(3000));
});
