import { utimesSync } from 'node:fs';
import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { numberedLines } from '../../testing/lines';
import { pagesOf, pathsOf, refusalOf, tool } from '../../testing/tools';
import type { SkippedFile } from '../schemas/reading';

const reasonsOf = (skipped: SkippedFile[]) => skipped.map(({ path, reason }) => `${path}: ${reason}`);

test('glob gives files newest first, and takes awkward names as they are', async () => {
  const project = sandbox.repository();
  const names = ['top.ts', 'src/登录.ts', 'app/(shop)/[id]/page.tsx', '.github/ci.ts', 'gone.ts'];
  project.commit('Add', { ...Object.fromEntries(names.map((name) => [name, ''])), '.gitignore': 'out/\n' });
  for (const [index, name] of names.entries()) utimesSync(project.path(name), index + 1, index + 1);
  project.write({ 'new.TS': '', 'out/built.ts': '', 'gone.ts': null });
  const glob = async (pattern: string, rev?: string) => (await tool(project, 'glob', { pattern, rev })).paths;

  expect(await glob('**/*.{ts,tsx}')).toEqual(['new.TS', ...names.slice(0, -1).reverse()]);
  expect(await glob('./*.ts')).toEqual(['new.TS', 'top.ts']);
  expect(await glob('*.ts', 'HEAD')).toEqual(['gone.ts', 'top.ts']);
  expect(await glob('app/(shop)/[id]/*')).toEqual([names[2]]);
  expect(await glob('src\\登*')).toEqual([names[1]]);
  for (const pattern of ['../*', '/etc/*', '.git/*']) {
    expect(await refusalOf(project, 'glob', { pattern })).toBe('path_refused');
  }
  expect(await refusalOf(project, 'glob', { pattern: '*a'.repeat(30) })).toBe('invalid_argument');
});

test('read_many_files sets each file apart, and says why each other one was skipped', async () => {
  const project = sandbox.repository();
  project.commit('Add', {
    'src/a.ts': 'a\n',
    'src/a.test.ts': 'test\n',
    'src/long.ts': numberedLines(250),
    'src/old.txt': encode('用户登录服务，检查密码\n', 'gbk'),
    'src/.env': 'A=1\n',
    'src/data.bin': Buffer.of(1, 0),
    'src/logo.gif': Buffer.from('GIF89a\0\0'),
    'src/big.log': 'x\n'.repeat(600_000),
    'app/[id].ts': 'page\n',
    'app/i.ts': 'other\n',
  });
  for (const rev of [undefined, 'HEAD']) {
    const paths = ['app/[id].ts', 'src', 'src/*.ts', 'none.ts', '**/*.py', '../x'];
    const { files, skipped } = await tool(project, 'read_many_files', { paths, exclude: ['*.test.ts'], rev });
    expect(pathsOf(files)).toEqual(['app/[id].ts', 'src/a.ts', 'src/long.ts', 'src/old.txt']);
    expect(files[2]).toEqual(await tool(project, 'read_file', { path: 'src/long.ts', rev }));
    expect(files[3]).toMatchObject({ text: '用户登录服务，检查密码\n', encoding: 'gbk' });
    expect(reasonsOf(skipped)).toEqual([
      '**/*.py: not_found',
      '../x: path_refused',
      'src/.env: path_refused',
      'src/big.log: too_large',
      'src/data.bin: binary',
      'src/logo.gif: binary',
      'none.ts: not_found',
      'src/a.test.ts: excluded',
    ]);
  }
});

test('many files come in bounded parts, and every one is accounted for', async () => {
  const small = Array.from({ length: 230 }, (_, index) => [`small/${100 + index}.txt`, 'x\n']);
  const wide = Array.from({ length: 6 }, (_, index) => [`wide/${index}.txt`, '🙂'.repeat(9000)]);
  const project = sandbox.repository().write(Object.fromEntries([...small, ...wide]));
  const pages = await pagesOf(project, 'glob', { pattern: 'small/*' });
  expect(pages.map(({ paths }) => paths.length)).toEqual([200, 30]);

  const counted = await tool(project, 'read_many_files', { paths: ['small/**'] });
  expect([counted.files.length, counted.skipped.length, counted.moreSkipped]).toEqual([
    50,
    100,
    { limit: 80 },
  ]);
  const { files, skipped } = await tool(project, 'read_many_files', { paths: ['wide'] });
  expect(files.map(({ text }: { text: string }) => text.length)).toEqual([16_000, 16_000]);
  expect(files.at(-1)).toMatchObject({ truncated: true, nextLine: 1, nextColumn: 16_001 });
  expect(reasonsOf(skipped)).toEqual([2, 3, 4, 5].map((index) => `wide/${index}.txt: limit`));
});
