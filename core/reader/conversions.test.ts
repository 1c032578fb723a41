import { readFileSync } from 'node:fs';
import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { run } from '../../testing/plans';
import type { TestRepository } from '../../testing/sandbox';
import { tool } from '../../testing/tools';
import { stageLines } from '../changes/stage-lines';
import { readPatch } from '../git/commands/diff';
import { withWriteLock } from '../git/lock';
import { openRepository } from '../settings/trust';

const path = 'src/a.txt';

/** Thirty lines, of which the third and the twenty-eighth are given. */
function text(word: string, third: string, last: string): string {
  const lines = Array.from({ length: 30 }, (_, index) => `${word} ${index}`);
  return `${lines.with(0, '$Id$').with(2, third).with(27, last).join('\n')}\n`;
}

/** The hunks of `git diff` or of `get_diff`, without the headings, which are our own. */
function hunksIn(diff: string): string {
  return diff
    .slice(diff.indexOf('@@'))
    .replace(/^(@@.*?@@).*/gm, '$1')
    .trimEnd();
}

async function shownHunks(
  project: TestRepository,
): Promise<{ id: string; text: string; citation: string | null }[]> {
  return (await tool(project, 'get_diff', { path })).files[0].hunks;
}

test.each<[string, string, (text: string) => string | Buffer]>([
  ['working-tree-encoding=CP1251', 'Привет', (content) => encode(content, 'cp1251')],
  ['working-tree-encoding=UTF-16LE', '你好', (content) => encode(content, 'utf-16le')],
  ['working-tree-encoding=CP437', 'Größe', (content) => encode(content, 'cp437')],
  ['text eol=crlf', 'word', (content) => content.replaceAll('\n', '\r\n')],
  ['ident', 'word', (content) => content.replace('$Id$', '$Id: 0123 $')],
  ['filter=strip', 'word', (content) => `output: 1\n${content}`],
])('diffs, hunks and lines are as Git has them under %s', async (rule, word, onDisk) => {
  const project = sandbox.repository();
  project.git('config', '--global', 'filter.strip.clean', 'grep -v ^output');
  project.commit('Start', {
    '.gitattributes': `src/*.txt ${rule}\n`,
    [path]: onDisk(text(word, word, 'last')),
  });
  project.write({ [path]: onDisk(text(word, 'third', `${word}!`)) });
  const hunks = await shownHunks(project);
  expect(hunksIn(hunks.map((hunk) => hunk.text).join(''))).toBe(hunksIn(project.git('diff')));
  expect(hunks[1]?.citation === null).toBe(rule === 'filter=strip');
  expect((await tool(project, 'read_file', { path })).text).toContain(`${word} 5`);

  await run(project, { kind: 'commit', commits: [{ message: 'Last', hunks: [hunks[1]?.id ?? ''] }] });
  expect(project.git('show', `HEAD:${path}`)).toBe(text(word, word, `${word}!`).trimEnd());

  project.write({ [path]: onDisk(text(word, 'third', 'again')) });
  const repository = await openRepository(project.root);
  const select = async (line: number) => {
    const { version } = await readPatch(
      repository,
      { kind: 'unstaged' },
      { path, oldPath: path, status: 'modified' },
    );
    return { path, version, removed: [line], added: [line] };
  };
  await run(project, { kind: 'discard', paths: [path], lines: await select(3) });
  const last = await select(28);
  await withWriteLock(repository, (lock) => stageLines(lock, last));
  expect(project.git('show', `:${path}`)).toBe(text(word, word, 'again').trimEnd());
  const discarded = readFileSync(project.path(path), 'latin1');
  project.write({ [path]: null }).git('restore', path);
  const withoutId = (content: string) => content.replace(/\$Id: \w+/, '');
  expect(withoutId(discarded)).toBe(withoutId(readFileSync(project.path(path), 'latin1')));
});

test('a new file in a declared encoding is read, searched, cited and committed as that', async () => {
  const project = sandbox.repository();
  project.commit('Start', { '.gitattributes': 'src/*.txt working-tree-encoding=CP1251\n' });
  project.write({ [path]: encode('// Мир\nlet a;\n', 'cp1251') });
  expect(await tool(project, 'read_file', { path })).toMatchObject({
    text: '// Мир\nlet a;\n',
    encoding: 'windows-1251',
    encodingUnsure: false,
  });
  expect((await tool(project, 'search_code', { query: 'мир' })).matches).toMatchObject([
    { snippet: '// Мир' },
  ]);
  const [hunk] = await shownHunks(project);
  await run(project, { kind: 'commit', commits: [{ message: 'Add', hunks: [hunk?.id ?? ''] }] });
  expect([project.git('show', `HEAD:${path}`), project.git('status', '--short')]).toEqual([
    '// Мир\nlet a;',
    '',
  ]);
});

test.each([
  ['diff.algorithm', 'patience'],
  ['diff.context', '2'],
  ['diff.interHunkContext', '20'],
])('get_diff has the hunks of git diff under %s=%s', async (key, value) => {
  const project = sandbox.repository();
  const middle = text('word', 'third', 'last').slice(0, 170);
  project.commit('Start', { [path]: `a\na\na\nb\nc\n${middle}\nend\nend\n` });
  project.write({ [path]: `b\nc\na\na\na\n${middle}\nEnd\nend\n` });
  const plain = project.git('diff');
  project.git('config', key, value);
  expect(project.git('diff')).not.toBe(plain);
  const hunks = await shownHunks(project);
  expect(hunksIn(hunks.map((hunk) => hunk.text).join(''))).toBe(hunksIn(project.git('diff')));
});

test('status and diffs seek renames as they are told to, yet a withheld file stays withheld', async () => {
  const project = sandbox.repository();
  project.commit('Start', { old: 'text\n', '.env': 'A=b\n' });
  project.git('mv', 'old', 'new');
  project.git('config', 'diff.renames', 'false');
  expect((await tool(project, 'get_status')).files).toMatchObject([
    { staged: 'added' },
    { staged: 'deleted' },
  ]);
  expect((await tool(project, 'get_diff')).files).toMatchObject([{ status: 'added' }, { status: 'deleted' }]);
  project.git('mv', '.env', 'notes');
  expect(JSON.stringify(await tool(project, 'get_diff'))).not.toContain('A=b');
});
