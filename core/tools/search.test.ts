import { renameSync, truncateSync } from 'node:fs';
import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { numberedLines } from '../../testing/lines';
import type { TestRepository } from '../../testing/sandbox';
import { pathsOf, refusalOf, tool } from '../../testing/tools';
import { maxCitedBytes } from '../reader/citations/citations';

const token = `ghp_${'Zq7'.repeat(12)}`;

function manyFiles(count: number, name: (index: number) => string, text: string) {
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [name(1000 + index), text]));
}

function enlarge(project: TestRepository, path: string): void {
  truncateSync(project.path(path), maxCitedBytes + 1);
}

test('what ripgrep skips and Git lists is searched or named', async () => {
  const odd =
    process.platform === 'win32' ? [] : ['\nfirst.log', 'a: b.log', 'line\nrg: end.log', 'out/c: d/e.txt'];
  const tracked = [...odd, 'kept.log', 'out/deep/f.txt', 'plain.txt', 'Über.log'].sort();
  const project = sandbox.repository();
  project.commit('Add', {
    ...Object.fromEntries(tracked.map((path) => [path, 'needle\n'])),
    'grows.txt': '',
  });
  project.write({
    '.gitignore': '*.log\nout/\n',
    ...manyFiles(3, (index) => `${index}.log`, 'needle\n'),
  });
  const search = (directory = '') => tool(project, 'search_code', { query: 'needle', directory });
  expect((await search()).unsearched).toEqual([]);

  enlarge(project, 'grows.txt');
  const unsearched = [{ path: 'grows.txt', reason: 'too_large' }];
  expect(await search()).toMatchObject({ matches: tracked.map((path) => ({ path })), unsearched });
  expect(await search('grows.txt')).toMatchObject({ unsearched });
});

test('a file is found when the disk spells its name otherwise than Git does', async () => {
  const project = sandbox.repository();
  project.commit('Add', { 'Notes.txt': 'needle\n' });
  renameSync(project.path('Notes.txt'), project.path('notes.txt'));
  const { matches } = await tool(project, 'search_code', { query: 'needle' });
  expect(pathsOf(matches)).toEqual([project.has('Notes.txt') ? 'Notes.txt' : 'notes.txt']);
});

test('a regular expression sees masks and other encodings, also behind many files that nearly match', async () => {
  const project = sandbox.repository().write({
    ...manyFiles(510, (index) => `near/${index}.txt`, 'key = none;\n'),
    'a.txt': `key = ${token};\n`,
    'y.txt': `key = ${token};\n`,
    'z.txt': encode('// 用户登录服务，检查密码\nkey = [用户 １２];\n', 'gbk'),
  });
  const search = async (query: string) =>
    pathsOf((await tool(project, 'search_code', { query, regex: true })).matches);
  expect(await search(String.raw`key = \[\w+ \w+\];`)).toEqual(['a.txt', 'y.txt', 'z.txt']);
  expect(await search(String.raw` \d\d\]`)).toEqual(['z.txt']);
  expect(await search('ghp_Zq[0-9]')).toEqual([]);
  expect(await refusalOf(project, 'search_code', { query: 'absent[z-a]', regex: true })).toBe(
    'invalid_argument',
  );
});

test('the files that a page names as unsearched do not tell a right guess from a wrong one', async () => {
  const project = sandbox.repository().write({
    ...manyFiles(110, (index) => `m/${index}.txt`, numberedLines(2, 'word')),
    ...manyFiles(16, (index) => `a/${index}.txt`, `${token}\n`),
    'b.bin': '',
    'm/1105.bin': '',
  });
  for (const path of ['b.bin', 'm/1105.bin']) enlarge(project, path);
  const search = (query: string, skip = 0) => tool(project, 'search_code', { query, regex: true, skip });
  const right = await search('Zq7|word');
  expect(await search('Zq8|word')).toEqual(right);
  expect(pathsOf(right.unsearched)).toEqual(['b.bin']);
  expect(pathsOf((await search('word', 200)).unsearched)).toEqual(['b.bin', 'm/1105.bin']);
});

test('a search is never behind a save, the index or the rules', async () => {
  const project = sandbox.repository();
  project.commit('Add', { 'a.txt': 'needle\n', 'private/b.txt': 'needle b\n' });
  const search = async () =>
    (await tool(project, 'search_code', { query: 'needle' })).matches.map(
      ({ snippet }: { snippet: string }) => snippet,
    );
  expect(await search()).toEqual(['needle', 'needle b']);
  project.write({ 'a.txt': `needle ${token}\n`, 'gitmanager.yaml': 'deny: [private]\n' });
  renameSync(project.path('private/b.txt'), project.path('b.txt'));
  expect(await search()).toEqual(['needle [masked secret]']);
  project.write({ '.env': 'needle c\n' }).git('add', '.env');
  renameSync(project.path('.env'), project.path('c.txt'));
  expect(await search()).toEqual(['needle [masked secret]']);
});

test.each([
  ['working-tree-encoding=UTF-16LE', 'utf-16le', '用户'],
  ['working-tree-encoding=CP1251', 'windows-1251', 'мир'],
  ['encoding=cp1251', 'windows-1251', 'мир'],
  ['encoding=big5', 'big5', '用戶'],
  ['encoding=euc-kr', 'euc-kr', '사용'],
])('a file with %s is read and found, on disk and at a commit', async (attribute, encoding, word) => {
  const project = sandbox.repository().write({ '.git/info/attributes': `a.txt ${attribute}\n` });
  project.commit('Add', { 'a.txt': encode(`mark ${word}\n`, encoding) });
  for (const rev of [undefined, 'HEAD']) {
    expect(await tool(project, 'read_file', { path: 'a.txt', rev })).toMatchObject({
      text: `mark ${word}\n`,
      encodingUnsure: false,
    });
    for (const search of [{ query: word }, { query: 'mark' }, { query: `^\\w+ ${word}$`, regex: true }]) {
      const { matches } = await tool(project, 'search_code', { ...search, rev });
      expect(matches).toMatchObject([{ snippet: `mark ${word}` }]);
      expect(matches[0].encodingUnsure).toBeUndefined();
    }
  }
});

test('a guess is flagged by every tool that shows the text, and a wrong one gives no secret away', async () => {
  const project = sandbox.repository();
  project.commit('Add', { 'a.txt': encode('mark 中\n密码=Zq7pass99\n', 'gbk') });
  const read = await tool(project, 'read_file', { path: 'a.txt' });
  expect(read.encoding).not.toBe('gbk');
  const { matches } = await tool(project, 'search_code', { query: 'mark' });
  const { files } = await tool(project, 'get_diff', { rev: 'HEAD' });
  expect([read, ...matches, ...files]).toMatchObject(Array(3).fill({ encodingUnsure: true }));
  expect(JSON.stringify([read, files])).not.toContain('Zq7');
  expect((await tool(project, 'search_code', { query: 'Zq7' })).matches).toEqual([]);
});
