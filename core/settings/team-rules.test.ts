import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { pathMatcher } from './path-patterns';
import { isProtectedBranch, readTeamRules } from './team-rules';
import { openRepository } from './trust';

async function rulesOf(content: string | Uint8Array) {
  return readTeamRules(await openRepository(sandbox.repository().write({ 'gitmanager.yaml': content }).root));
}

const sample =
  'deny: ["secrets/**", 机密] # never read\nreadOnly: migrations/**\nprotectedBranches:\n  - 1.10\n  - release/*\nverification:\n  test: npm test\n';

test.each([
  ['as it is', sample],
  ['with a mark and CRLF', `\uFEFF${sample.replaceAll('\n', '\r\n')}`],
  ['as UTF-16', encode(sample, 'utf-16le', { addBOM: true })],
])('reads the rules, saved %s', async (_name, content) => {
  const rules = await rulesOf(content);
  expect(rules).toEqual({
    deny: ['secrets/**', '机密'],
    readOnly: ['migrations/**'],
    protectedBranches: ['1.10', 'release/*'],
    verification: { commands: { test: 'npm test' }, hooks: [], env: {} },
  });
  expect(['release/2', 'main'].map((branch) => isProtectedBranch(rules, branch))).toEqual([true, false]);
});

test.each(['', '# nothing yet\n', '---\n', 'deny:\n'])('%j sets no rule', async (content) => {
  expect(await rulesOf(content)).toEqual({ deny: [], readOnly: [], protectedBranches: [] });
});

test.each<[string | Uint8Array, number]>([
  ['readOnly: []\ndenny: [a]\n', 2],
  ['deny: [a]\ndeny: [b]\n', 2],
  ['deny:\n  - a\n  - *.pem\n', 3],
  ['deny:\n  - a\n  - "!a/public"\n', 3],
  ['deny:\n  - a: b\n', 2],
  ['\ndeny: a/**, b/**\n', 2],
  ['deny:\n  a/**\n  b/**\n', 2],
  ['deny: [“a/**”]\n', 1],
  ['deny: [../a]\n', 1],
  ['deny: [~/project/a]\n', 1],
  ['deny: [/home/someone/else/a]\n', 1],
  ['\ndeny：[a/**]\n', 2],
  ['readOnly: []\ndeny:[a/**]\n', 2],
  ['deny: 【a/**，b/**】\n', 1],
  ['deny: ["a/**"，"b/**"]\n', 1],
  ['deny: "[a/**, b/**]"\n', 1],
  ['deny:\n  -a/**\n', 2],
  ['deny:\n  - a/**"\n', 2],
  ['deny:\n  - a/**# keys\n', 2],
  ['deny:\n  - a/** // keys\n', 2],
  ['deny: ["secrets\\new"]\n', 1],
  ["deny: ['.*\\.sql$']\n", 1],
  ['deny: ["*.(sql|csv)"]\n', 1],
  ['protectedBranches: ["release/.*"]\n', 1],
  ['protectedBranches: ["^main"]\n', 1],
  ['- a\n', 1],
  ['verification: npm test\n', 1],
  ['verification:\n  test: npm test\n  deny: [a]\n', 3],
  ['verification:\n  test: [a, b]\n', 2],
  ['verification:\n  hooks:\n    - run: a\n', 3],
  ['verification:\n  env: [A=b]\n', 2],
  ['verification:\n  env:\n    A B: c\n', 3],
  ['verification:\n  link:\n    - node_modules\n    - ../shared\n', 4],
  ['verification:\n  link: [.git]\n', 2],
  ['verification:\n  link: [/usr]\n', 2],
  ['deny: [a]\n---\ndeny: [b]\n', 2],
  [encode('\n\ndeny: [机密]\n', 'gbk'), 3],
])('a mistake is refused with its line (%#)', async (content, line) => {
  await expect(rulesOf(content)).rejects.toMatchObject({
    code: 'invalid_settings',
    message: expect.stringContaining(`line ${line}:`),
  });
});

test.each([
  ['secrets/**', 'Secrets/.hidden/a\nb', 'src/secrets/a'],
  ['secrets', 'src/secrets/a', 'secrets.md'],
  ['/secrets/', 'secrets/a', 'src/secrets/a'],
  ['./src\\private', 'src/private/a', 'src/privately'],
  ['*.{sql,csv}', 'db/dump.sql', 'db/dump.sql.md'],
  ['app/(admin)/[id]/**', 'app/(admin)/[id]/page.ts', 'app/admin/[id]/page.ts'],
  ['café', 'cafe\u0301/a', 'cafe/a'],
])('%s covers %j and not %j', (pattern, covered, other) => {
  expect([covered, other].map(pathMatcher([pattern]))).toEqual([true, false]);
});

test.each([
  ['[secrets/**，d.sql]', ['secrets/a', 'db/d.sql']],
  ['[secrets/**、d.sql；e.csv]', ['secrets/a', 'd.sql', 'e.csv']],
  ['secrets/**,d.sql', ['secrets/a', 'd.sql']],
  ['"secrets/**, d.sql"', ['secrets/a', 'd.sql']],
  ['secrets/** d.sql', ['secrets/a', 'd.sql']],
  ['[secrets／＊＊, ＊．sql]', ['secrets/a', 'd.sql']],
  ['[secrets\u200B/**]', ['secrets/a']],
  ['["*.{sql, csv}"]', ['d.sql', 'd.csv']],
  ['["*.{sql，csv}"]', ['d.sql', 'd.csv']],
  ['[.sql]', ['db/d.sql']],
  ['[db/**.sql]', ['db/d.sql', 'db/old/d.sql']],
  ['[secrets//a, db/./b]', ['secrets/a', 'db/b']],
  ['[project/secrets/**]', ['secrets/a']],
  ['[ROOT/secrets/**]', ['secrets/a']],
  ['[Team notes/**, "a，b.txt"]', ['Team notes/a', 'a，b.txt']],
])('deny: %s covers what was meant', async (typed, paths) => {
  const { deny } = await rulesOf(`deny: ${typed.replace('ROOT', `${sandbox.root}/project`)}\n`);
  expect([...paths, 'src/main.ts', 'notes/other'].filter(pathMatcher(deny))).toEqual(paths);
});

test.each([
  ['[origin/main]', ['main']],
  ['[refs/heads/main, remotes/fork/next]', ['main', 'next']],
  ['[company/main, origin/release/*]', ['main', 'release/2', 'release/2/fix']],
  ['[main，next]', ['main', 'next']],
  ['main next', ['main', 'next']],
  ['[Main, release/]', ['main', 'release/2', 'release/2/fix']],
  ['[release/2]', ['release/2']],
])('protectedBranches: %s covers what was meant', async (typed, branches) => {
  const project = sandbox.repository().write({ 'gitmanager.yaml': `protectedBranches: ${typed}\n` });
  project.git('remote', 'add', 'company', '../elsewhere');
  const rules = await readTeamRules(await openRepository(project.root));
  const all = ['main', 'next', 'release/2', 'release/2/fix', '2', 'topic'];
  expect(all.filter((branch) => isProtectedBranch(rules, branch))).toEqual(branches);
});

test.each(['gitmanager.yaml.txt', 'gitmanager.yml'])(
  '%s is refused, even beside the real file',
  async (name) => {
    const project = sandbox.repository().write({ 'gitmanager.yaml': '', [name]: sample });
    await expect(readTeamRules(await openRepository(project.root))).rejects.toThrow(name);
  },
);

test('rules under a name that is nearly right are not passed over', async () => {
  const project = sandbox.repository().write({ 'GitManager.yml': sample });
  await expect(readTeamRules(await openRepository(project.root))).rejects.toThrow('GitManager.yml');
});
