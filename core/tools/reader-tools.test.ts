import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { numberedLines } from '../../testing/lines';
import { pagesOf, pathsOf, refusalOf, sha256, tool } from '../../testing/tools';
import { parseCitation } from '../schemas/citation';

test('the overview has the file count, directories, manifests and a cited README', async () => {
  const project = sandbox.repository();
  const readme = '# Shop\n\nSells things.\n';
  const first = project.commit('Start', {
    'README.md': readme,
    'README.zh-CN.md': '# 商店\n',
    'package.json': '{}',
    'api/go.mod': 'module shop\n',
    'src/a.ts': '',
    '.gitignore': 'build/\n',
    'build/package.json': '{}',
  });
  project.write({ 'src/b.ts': '', 'src/c.ts': '', 'api/go.mod': null });

  const overview = await tool(project, 'get_project_overview');
  expect(overview).toMatchObject({
    fileCount: 7,
    directories: ['src'],
    extensions: { '.ts': 3, '.md': 2, '.json': 1 },
    manifests: ['package.json'],
    readme: { path: 'README.md', excerpt: readme },
  });
  expect(parseCitation(overview.readme.citation)).toMatchObject({ endLine: 3, sha256: sha256(readme) });
  expect((await tool(project, 'get_project_overview', { rev: first })).manifests).toEqual([
    'package.json',
    'api/go.mod',
  ]);
});

test('list_files pages with nextSkip, to a depth, alike on disk and at a commit', async () => {
  const project = sandbox.repository();
  const names = Array.from({ length: 450 }, (_, index) => `many/${String(index).padStart(3, '0')}.txt`);
  project.commit('Add', { ...Object.fromEntries(names.map((name) => [name, ''])), 'a/b/c.txt': '' });
  for (const rev of [undefined, 'HEAD']) {
    const pages = await pagesOf(project, 'list_files', { directory: 'many/', rev });
    expect(pages.map(({ nextSkip }) => nextSkip)).toEqual([200, 400, null]);
    expect(pages.flatMap(({ entries }) => pathsOf(entries))).toEqual(names);
    expect((await tool(project, 'list_files', { depth: 1, rev })).entries).toEqual([
      { path: 'a', type: 'directory' },
      { path: 'many', type: 'directory' },
    ]);
    expect(pathsOf((await tool(project, 'list_files', { directory: './a', rev })).entries)).toEqual([
      'a/b',
      'a/b/c.txt',
    ]);
    expect(await refusalOf(project, 'list_files', { directory: 'man', rev })).toBe('not_found');
  }
});

test('lines 2-3 of a file come back with its SHA-256', async () => {
  const content = 'one\r\ntwo\r\nthree\nfour';
  const project = sandbox.repository().write({ 'a.txt': content });
  const page = await tool(project, 'read_file', { path: 'a.txt', startLine: 2, endLine: 3, rev: null });
  const lines = { startLine: 2, endLine: 3, sha256: sha256(content) };
  expect(page).toMatchObject({
    ...lines,
    text: 'two\r\nthree\n',
    totalLines: 4,
    truncated: false,
    nextLine: null,
  });
  expect(parseCitation(page.citation)).toMatchObject({ ...lines, path: 'a.txt' });
});

test('a long file gives truncated and nextLine', async () => {
  const project = sandbox.repository().write({ 'a.txt': numberedLines(250) });
  expect(await tool(project, 'read_file', { path: 'a.txt' })).toMatchObject({
    text: numberedLines(200),
    truncated: true,
    nextLine: 201,
  });
  const last = await tool(project, 'read_file', { path: 'a.txt', startLine: 201, endLine: 999 });
  expect(last).toMatchObject({ endLine: 250, truncated: false, nextLine: null });
});

test('paging reaches the end of overlong lines, and splits no character', async () => {
  const content = `short\nx${'🙂'.repeat(20_000)}\n${`${'y'.repeat(7000)}\n`.repeat(5)}end`;
  const project = sandbox.repository().write({ 'a.txt': content });
  let whole = '';
  for (let page = { nextLine: 1, nextColumn: null, text: '' }; page.nextLine; ) {
    page = await tool(project, 'read_file', {
      path: 'a.txt',
      startLine: page.nextLine,
      startColumn: page.nextColumn,
    });
    expect(page.text.isWellFormed() && page.text.length <= 16_000).toBe(true);
    whole += page.text;
  }
  expect(whole).toBe(content);
});

test('what cannot be read is refused by name, with what to do instead', async () => {
  const project = sandbox.repository();
  project.commit('Add', {
    'logo.png': Buffer.of(137, 80, 0, 0),
    'big.log': 'x\n'.repeat(600_000),
    'src/a.txt': 'a\n',
    empty: '',
  });
  for (const rev of [undefined, 'HEAD']) {
    for (const [path, code] of Object.entries({
      'logo.png': 'binary',
      'big.log': 'too_large',
      src: 'not_found',
      none: 'not_found',
    })) {
      const { error } = await tool(project, 'read_file', { path, rev });
      expect(error).toEqual({
        code,
        message: expect.stringContaining(path),
        hint: expect.stringMatching(/\w/),
      });
    }
  }
  expect(await tool(project, 'read_file', { path: 'empty' })).toMatchObject({
    text: '',
    totalLines: 0,
    citation: null,
  });
  for (const wrong of [{ startLine: 2 }, { startLine: 0 }, { startColumn: 9 }, { start: 1 }]) {
    expect(await refusalOf(project, 'read_file', { path: 'src/a.txt', ...wrong })).toBe('invalid_argument');
  }
});

test('searching for LoginService gives file, line, hash and citation; shell syntax is only text', async () => {
  const source = 'import x from "y";\nexport class LoginService {}\n';
  const project = sandbox
    .repository()
    .write({ 'src/auth.ts': source, 'notes.md': 'loginservice --files (a|b)\n' });
  const { matches, ...rest } = await tool(project, 'search_code', {
    query: 'LoginService',
    caseSensitive: true,
  });
  const found = { path: 'src/auth.ts', sha256: sha256(source) };
  expect(matches).toMatchObject([{ ...found, line: 2, snippet: 'export class LoginService {}' }]);
  expect(parseCitation(matches[0].citation)).toMatchObject({ ...found, startLine: 2, endLine: 2 });
  expect(rest).toMatchObject({ nextSkip: null, scanLimited: false });

  const search = async (args: object) => pathsOf((await tool(project, 'search_code', args)).matches);
  expect(await search({ query: 'LoginService' })).toEqual(['notes.md', 'src/auth.ts']);
  expect(await search({ query: 'LoginService', include: '*.{ts,tsx}' })).toEqual(['src/auth.ts']);
  expect(await search({ query: 'LoginService', directory: 'src' })).toEqual(['src/auth.ts']);
  expect(await search({ query: String.raw`^export \w+ Login.*\}$`, regex: true })).toEqual(['src/auth.ts']);
  expect(await search({ query: '--files (a|b)' })).toEqual(['notes.md']);
  expect(await search({ query: '$(whoami);.*' })).toEqual([]);
  expect(await search({ query: '$(touch ran)' })).toEqual([]);
  expect(project.has('ran')).toBe(false);
  expect(await refusalOf(project, 'search_code', { query: 'x', directory: 'none' })).toBe('not_found');
  for (const wrong of [
    { query: '' },
    { query: 'x'.repeat(301) },
    { query: 'a\nb' },
    { query: '(', regex: true },
  ]) {
    expect(await refusalOf(project, 'search_code', wrong)).toBe('invalid_argument');
  }
});

test('a word that occurs 50,000 times comes in pages that join up', async () => {
  const project = sandbox.repository();
  const files = Array.from({ length: 250 }, (_, index) => [
    `f${100 + index}.txt`,
    numberedLines(200, 'word'),
  ]);
  project.commit('Add', Object.fromEntries(files));
  for (const rev of [undefined, 'HEAD']) {
    const places = async (skip: number) => {
      const { matches, nextSkip } = await tool(project, 'search_code', { query: 'word', skip, rev });
      const [first, last] = [matches[0], matches.at(-1)].map(({ path, line }) => `${path}:${line}`);
      return [matches.length, first, last, nextSkip];
    };
    expect(await places(0)).toEqual([100, 'f100.txt:1', 'f100.txt:100', 100]);
    expect(await places(20_150)).toEqual([100, 'f200.txt:151', 'f201.txt:50', 20_250]);
    expect(await places(49_900)).toEqual([100, 'f349.txt:101', 'f349.txt:200', null]);
  }
});

test("search finds the same on disk and at a commit, whatever ripgrep's own settings say", async () => {
  const project = sandbox.repository();
  project.write({ 'kept.log': 'needle\n' }).git('add', 'kept.log');
  project.commit('Add', {
    '.gitignore': '*.log\n{a,b}.txt\n',
    '.ignore': 'hidden*\n',
    '.github/x.yml': 'needle',
    'hidden.txt': '\r\nneedle\r\n',
    'binary.dat': 'needle\0',
    'ignored.log': 'needle\n',
    'large.txt': `${'x'.repeat(2_000_000)}needle${'y'.repeat(1000)}\n`,
    'a.txt': 'needle\n',
  });
  project.git('rm', '--cached', 'a.txt');
  process.env.RIPGREP_CONFIG_PATH = sandbox.folder('rg').write({ config: '--invert-match\n' }).path('config');
  for (const rev of [undefined, 'HEAD']) {
    const { matches } = await tool(project, 'search_code', { query: 'needle', rev });
    expect(pathsOf(matches)).toEqual(['.github/x.yml', 'a.txt', 'hidden.txt', 'kept.log', 'large.txt']);
    expect(matches.map(({ line }: { line: number }) => line)).toEqual([1, 1, 2, 1, 1]);
    expect(matches.at(-1).snippet).toBe(`…${'x'.repeat(100)}needle${'y'.repeat(194)}…`);
  }
});

test.each([
  ['utf-8', '第一行\nmark 用户登录\n', '用户'],
  ['utf-16le', '第一行\nmark 用户登录\n', '用户'],
  ['utf-16be', '第一行\nmark 用户登录\n', '用户'],
  ['gbk', '这是文件的第一行\nmark 用户登录服务\n', '用户'],
  ['shift_jis', 'これは一行目の説明です\nmark 表示するユーザー\n', '表示'],
  ['windows-1252', 'un\nmark le café de la gare est fermé\n', 'CAFÉ'],
])('%s is read and searched as text', async (encoding, text, query) => {
  const project = sandbox.repository();
  const bytes = encode(text, encoding, { addBOM: true });
  project.commit('Add', { 'a.txt': bytes });
  for (const rev of [undefined, 'HEAD']) {
    expect(await tool(project, 'read_file', { path: 'a.txt', rev })).toMatchObject({
      text,
      encoding,
      sha256: sha256(bytes),
    });
    for (const search of [{ query }, { query: 'mark' }, { query: String.raw`^mark [\w ]+$`, regex: true }]) {
      const { matches } = await tool(project, 'search_code', { ...search, rev });
      expect(matches).toMatchObject([{ line: 2, snippet: text.split('\n')[1] }]);
    }
  }
});

test('an accent is found whether or not it is a character of its own', async () => {
  const project = sandbox.repository().write({ 'a.txt': 'caf\u00e9\ncafe\u0301\ncafe\n' });
  expect((await tool(project, 'search_code', { query: 'café' })).matches).toMatchObject([
    { line: 1 },
    { line: 2 },
  ]);
});
