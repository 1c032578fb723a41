import { expect, test } from 'vitest';
import { gitmanager } from '../../testing/command-line';
import { sandbox } from '../../testing/isolate';
import type { TestRepository } from '../../testing/sandbox';
import { refusalOf, sha256, tool } from '../../testing/tools';
import { readPatch } from '../git/commands/diff';
import { hunkId } from '../git/formats/patch';
import { approvePlan } from '../plans/approve';
import { checkCitation } from '../reader/citations/citations';
import { citationAnchorOf } from '../schemas/anchor';
import { parseCitation } from '../schemas/citation';
import { writeSetting } from '../settings/settings';
import { openRepository } from '../settings/trust';

const lineWith = (year: number) => `export function connect(password = 'Summer${year}') {}\n`;
const fileWith = (year: number) => `${lineWith(year)}export function start() {\n  connect();\n}\n`;

async function stateOf(project: TestRepository, link: string) {
  const citation = parseCitation(link);
  return citation && (await checkCitation(await openRepository(project.root), citation)).state;
}

async function plainHunkId(project: TestRepository, path: string) {
  const file = { path, oldPath: path, status: 'modified' } as const;
  const patch = await readPatch(await openRepository(project.root), { kind: 'uncommitted' }, file, {});
  return patch.hunks.map((hunk) => hunkId(path, patch, hunk)).join();
}

const commitOf = (what: object) => ({
  operation: { kind: 'commit', commits: [{ message: 'Save', ...what }] },
});

test('no hash that a tool gives can be worked out from a right guess, and every citation checks', async () => {
  const project = sandbox.repository();
  project.commit('Start', { 'a.ts': fileWith(2023), 'plain.txt': 'plain\n' });
  project.write({ 'a.ts': fileWith(2024) });
  const calls: [string, object][] = [
    ['read_file', { path: 'a.ts' }],
    ['read_file', { path: 'a.ts', endLine: 1 }],
    ['read_file', { path: 'a.ts', rev: 'HEAD' }],
    ['read_many_files', { paths: ['a.ts'] }],
    ['search_code', { query: 'connect' }],
    ['find_code', { question: 'connect' }],
    ['get_diff', {}],
    ['find_symbol', { query: 'connect' }],
    ['review_changes', {}],
    ['propose_plan', commitOf({ paths: ['a.ts'] })],
    ['propose_plan', { operation: { kind: 'discard', paths: ['a.ts'] } }],
    ['list_plans', {}],
  ];
  let results = '';
  for (const [name, args] of calls) {
    const result = await tool(project, name, args);
    expect([name, result.error]).toEqual([name, undefined]);
    results += JSON.stringify(result);
  }
  const links = new Set(results.match(/gitmanager-source:[^)]+/g));
  expect(links.size).toBeGreaterThanOrEqual(4);
  for (const link of links) expect([link, await stateOf(project, link)]).toEqual([link, 'current']);

  const computed = [2023, 2024].flatMap((year) => [
    sha256(fileWith(year)).slice(0, 12),
    citationAnchorOf([lineWith(year)]),
    citationAnchorOf(fileWith(year).split(/(?<=\n)/)),
  ]);
  computed.push(await plainHunkId(project, 'a.ts'), project.git('hash-object', 'a.ts'));
  project.git('add', 'a.ts');
  for (const id of [...computed, project.git('write-tree')]) expect(results).not.toContain(id);
  expect((await tool(project, 'read_file', { path: 'plain.txt' })).sha256).toBe(sha256('plain\n'));
});

test('a citation of a masked line follows it, and notices when only the secret changes', async () => {
  const project = sandbox.repository().write({ 'a.ts': fileWith(2024), 'guess.ts': fileWith(2024) });
  const read = await tool(project, 'read_file', { path: 'a.ts', endLine: 1 });
  expect((await tool(project, 'read_file', { path: 'guess.ts' })).sha256).not.toBe(read.sha256);
  expect(await stateOf(project.write({ 'a.ts': `\n${fileWith(2024)}` }), read.citation)).toBe('moved');
  expect(await stateOf(project.write({ 'a.ts': fileWith(2025) }), read.citation)).toBe('changed');
});

test('a citation of a masked file checks in another process', async () => {
  const project = sandbox.repository().write({ 'a.ts': fileWith(2024) });
  const { citation } = await tool(project, 'read_file', { path: 'a.ts' });
  expect((await gitmanager(project, ['cite', citation, '--json'])).json().state).toBe('current');
});

test('a hunk of a masked file can be committed by the id that was shown, and by no other', async () => {
  const project = sandbox.repository();
  project.commit('Start', { 'a.ts': fileWith(2023) });
  project.write({ 'a.ts': fileWith(2024) });
  const guessed = commitOf({ hunks: [await plainHunkId(project, 'a.ts')] });
  expect(await refusalOf(project, 'propose_plan', guessed)).toBe('stale');
  const { id } = (await tool(project, 'get_diff')).files[0].hunks[0];
  const plan = await tool(project, 'propose_plan', commitOf({ hunks: [id] }));
  await approvePlan(await openRepository(project.root), plan.id);
  expect(project.git('show', 'HEAD:a.ts')).toBe(fileWith(2024).trimEnd());
});

test('a revision cannot search what is masked in a message', async () => {
  const project = sandbox.repository();
  project.commit('Set password=Summer2024');
  for (const rev of [':/Summer2024', 'HEAD^{/Summer2024}']) {
    expect(await refusalOf(project, 'get_commit', { rev })).toBe('invalid_argument');
    const operation = { kind: 'cherry-pick', commits: [rev] };
    expect(await refusalOf(project, 'propose_plan', { operation })).toBe('invalid_argument');
  }
});

test('an edit cannot rename a file to one in which less is masked', async () => {
  const project = sandbox.repository();
  project.commit('Start', { 'db.yml': 'password: sunflowers\n' });
  writeSetting(await openRepository(project.root), 'edits.enabled', true);
  const renaming = (renameTo: string) => ({ summary: 'Move', edits: [{ path: 'db.yml', renameTo }] });
  expect(await refusalOf(project, 'propose_edit', renaming('db.py'))).toBe('not_allowed');
  expect(await refusalOf(project, 'propose_edit', renaming('db.yaml'))).toBeUndefined();
});

test('a search for a word of the mask finds that word, and no mask', async () => {
  const project = sandbox.repository().write({ 'a.ts': `${fileWith(2024)}// No secret here.\n` });
  const linesWith = async (query: string) =>
    (await tool(project, 'search_code', { query })).matches.map(({ line }: { line: number }) => line);
  expect(await linesWith('secret')).toEqual([5]);
  expect(await linesWith('[masked secret]')).toEqual([1]);
});
