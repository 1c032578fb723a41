import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import type { TestRepository } from '../../testing/sandbox';
import { pagesOf, pathsOf, refusalOf, tool } from '../../testing/tools';
import { indexRepository } from '../graph/client';
import { termOf } from '../graph/find/terms';
import { parseCitation } from '../schemas/citation';
import type { FoundCode } from '../schemas/find-code';
import { openRepository } from '../settings/trust';

const uploader = `import { send } from './net';

/** Sends a file again after a failure, and waits longer each time. */
export function retryUpload(file: string) {
  return send(file);
}
`;
const files = {
  'src/uploader.ts': uploader,
  'src/net.ts': 'export class ByteStream {}\n\nexport function send(file: string) {\n  return file;\n}\n',
  'src/uploader.test.ts':
    "import { retryUpload } from './uploader';\ntest('retries an upload', () => retryUpload('a'));\n",
  'lib/basket.ex':
    'defmodule Shop.Basket do\n  # 计算满减优惠\n  def apply_coupon(basket), do: basket\nend\n',
  'CONTRIBUTING.md': '# Contributing\n\nBe kind.\n\n## Running the tests\n\n    npm test\n',
};

function shop(more: Parameters<TestRepository['write']>[0] = {}, name?: string) {
  const project = sandbox.repository(name);
  project.commit('Add', { ...files, ...more });
  return project;
}

async function found(project: TestRepository, question: string, args: object = {}) {
  return pathsOf((await tool(project, 'find_code', { question, ...args })).results);
}

test("a word that only may mean the same does not win by being a function's name", async () => {
  const client = `def delete(url, auth, headers, follow_redirects):
    return request(url, auth, headers, follow_redirects)


def _redirect_headers(headers):
    # Strip Authorization when it goes to another origin.
    headers.pop("Authorization")
`;
  const question = 'where is the auth header dropped on a redirect';
  const { results } = await tool(shop({ 'client.py': client }), 'find_code', { question });
  expect(results[0].symbol).toBe('_redirect_headers');
});

test('a question finds product code first, by the parts of names, comments and docs, in English or Chinese', async () => {
  const project = shop();
  const { results, nextSkip } = await tool(project, 'find_code', { question: 'Where are uploads retried?' });
  expect(nextSkip).toBeNull();
  expect(results[0]).toMatchObject({
    path: 'src/uploader.ts',
    startLine: 3,
    endLine: 6,
    symbol: 'retryUpload',
    snippet: uploader.split('\n').slice(2, 6).join('\n'),
  });
  expect(parseCitation(results[0].citation)).toMatchObject({
    path: 'src/uploader.ts',
    startLine: 3,
    endLine: 6,
  });
  expect(results[1]).toMatchObject({ path: 'src/uploader.test.ts', role: 'test' });

  const howToTest = await found(project, 'How do I run the tests?');
  expect(howToTest[0]).toBe('CONTRIBUTING.md');
  expect(howToTest).not.toContain('src/net.ts');
  expect((await found(project, '满减是怎么算的？'))[0]).toBe('lib/basket.ex');
  expect((await found(project, '上传失败后在哪里重试'))[0]).toBe('src/uploader.ts');
  expect(await found(project, '谁用了ByteStream？')).toEqual(['src/net.ts']);
  expect((await tool(project, 'find_code', { question: 'apply_coupon' })).results[0].symbol).toBe(
    'apply_coupon',
  );
  expect(await found(project, 'zebras (.*[?')).toEqual([]);
  expect(await found(project, 'upload coupon', { directory: 'lib' })).toEqual(['lib/basket.ex']);
  expect(await refusalOf(project, 'find_code', { question: 'what is it?' })).toBe('invalid_argument');
  expect(await refusalOf(project, 'find_code', { question: 'upload', directory: 'no' })).toBe('not_found');
  expect(await refusalOf(project, 'find_code', { question: 'upload', rev: 'no' })).toBe('not_found');
});

test('other words, docs, tests and commit subjects lead to code, and a question can ask for its tests', async () => {
  const stub = (name: string) => `export function ${name}(input: string) {\n  return input;\n}\n`;
  const project = shop({
    'src/dirs.ts': stub('removeDirectory'),
    'src/lru.ts': stub('pump'),
    'src/a.ts': `// An invoice.\n${stub('alpha')}`,
    'src/b.ts': `// An invoice.\n${stub('bravo')}`,
    'src/c.ts': `// An invoice.\n${stub('charlie')}`,
    'docs/money.md': '# Rounding\n\n`bravo` rounds to whole pennies.\n',
    'test/money.test.ts':
      "import { charlie } from '../src/c';\ntest('adds the tariff', () => charlie(''));\n",
  });
  const firstCode = async (question: string, args?: object) =>
    (await found(project, question, args)).find((path) => path.startsWith('src/'));
  expect(await firstCode('What erases a folder?')).toBe('src/dirs.ts');
  expect(await firstCode('least recently used')).toBe('src/lru.ts');
  expect(await firstCode('invoice pennies')).toBe('src/b.ts');
  expect(await firstCode('invoice tariff')).toBe('src/c.ts');
  expect((await found(project, 'Which tests cover retrying uploads?'))[0]).toBe('src/uploader.test.ts');

  expect(await firstCode('walrus tusks')).toBeUndefined();
  project.commit('Allow for walrus tusks, says https://zebrafish@example.test', {
    'src/a.ts': stub('alpha'),
  });
  expect(await firstCode('walrus tusks')).toBe('src/a.ts');
  expect(await firstCode('walrus tusks', { rev: 'HEAD~' })).toBeUndefined();
  expect(await found(project, 'zebrafish')).toEqual([]);

  const inOneFile = await tool(project, 'find_code', { question: 'send bytes', directory: 'src/net.ts' });
  expect(inOneFile.results.map(({ symbol }: FoundCode) => symbol).sort()).toEqual(['ByteStream', 'send']);
});

test('it follows the working tree, reads any commit, and survives a damaged index', async () => {
  const project = shop();
  expect(await found(project, 'coupon')).toEqual(['lib/basket.ex']);
  rmSync(project.path('lib/basket.ex'));
  project.write({ 'new file.py': '\ufeffdef redeem():\r\n    """Takes a coupon."""' });
  expect((await tool(project, 'find_code', { question: 'coupon' })).results).toMatchObject([
    { path: 'new file.py', symbol: 'redeem', snippet: 'def redeem():\n    """Takes a coupon."""' },
  ]);
  expect(await found(project, 'coupon', { rev: 'HEAD' })).toEqual(['lib/basket.ex']);
  writeFileSync(project.path('.git/gitmanager/cache/search.sqlite'), 'damaged');
  expect(await found(project, 'coupon')).toEqual(['new file.py']);

  project.write({ '.git/info/attributes': '*.txt encoding=big5\n', 'other.txt': encode('退款\n', 'gbk') });
  expect(await found(project, '退款')).toEqual([]);
  project.write({ '.git/info/attributes': '*.txt encoding=gbk\n' });
  expect(await found(project, '退款')).toEqual(['other.txt']);
});

test('pages hold each result once, with no commit yet, and a file that was not searched is named', async () => {
  const project = sandbox.repository();
  const notes = Array.from({ length: 23 }, (_, index) => `note${index}.md`);
  project.write({
    ...Object.fromEntries(notes.map((name) => [name, `An invoice: ${name}\n`])),
    'huge.txt': 'invoice\n'.repeat(200_000),
  });
  const pages = await pagesOf(project, 'find_code', { question: 'invoices' });
  expect(pages.flatMap(({ results }) => pathsOf(results)).sort()).toEqual(notes.sort());
  expect(pages[0].note).toContain('1 (huge.txt)');

  project.write(
    Object.fromEntries(Array.from({ length: 80 }, (_, index) => [`${index}.md`, 'An invoice\n'])),
  );
  expect(await tool(project, 'find_code', { question: 'invoices', skip: 90 })).toMatchObject({
    nextSkip: null,
    note: expect.stringContaining('best 100 of 103'),
  });
});

test('withheld files and masked secrets are not found, change no ranking, and are not in the index', async () => {
  const settings = (password: string) => ({ 'settings.yml': `upload: yes\npassword: ${password}\n` });
  const rules = { 'gitmanager.yaml': 'deny:\n  - private/\n' };
  const plain = shop({ ...rules, ...settings('walrusqq') }, 'plain');
  const project = shop({
    ...rules,
    ...settings('zebrafish'),
    '.env': 'UPLOAD_RETRY=pangolin\nOTHER=1\n',
    'key.txt': '-----BEGIN RSA PRIVATE KEY-----\nupload axolotl\n-----END RSA PRIVATE KEY-----\n',
    ...Object.fromEntries(
      [1, 2, 3].map((n) => [`private/${n}.ts`, `// narwhal ${n}\nexport const retry = send;\n`]),
    ),
  });
  copyFileSync(project.path('.env'), project.path('copy.txt'));
  const secrets = ['zebrafish', 'pangolin', 'axolotl', 'narwhal'];
  for (const args of [{}, { rev: 'HEAD' }]) {
    expect(await found(project, `${secrets.join(' ')} masked`, args)).toEqual([]);
    expect(await found(project, 'retry send upload', args)).toEqual(
      await found(plain, 'retry send upload', args),
    );
  }
  expect(JSON.stringify(await tool(project, 'find_code', { question: 'password' }))).toContain(
    'password: [masked secret]',
  );
  const stored = () => readFileSync(project.path('.git/gitmanager/cache/search.sqlite'));
  const isStored = (word: string) => stored().includes(Buffer.from(Int32Array.of(termOf(word)).buffer));
  expect([...secrets, 'coupon'].filter((word) => isStored(word) || stored().includes(word))).toEqual([
    'coupon',
  ]);

  project.write({ 'gitmanager.yaml': 'deny:\n  - private/\n  - lib/\n' });
  expect(await found(project, 'coupon')).toEqual([]);
  expect(await found(project, 'coupon', { rev: 'HEAD' })).toEqual([]);
  await indexRepository(await openRepository(project.root), { rebuild: true });
  await found(project, 'upload');
  expect(isStored('coupon')).toBe(false);
});
