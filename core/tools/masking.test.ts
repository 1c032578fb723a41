import { generateKeyPairSync } from 'node:crypto';
import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { tool } from '../../testing/tools';
import { checkCitation } from '../reader/citations/citations';
import { readFileContent } from '../reader/file-content';
import { secretMask } from '../reader/masking/masking';
import { parseCitation } from '../schemas/citation';
import { openRepository } from '../settings/trust';

const token = `ghp_${'Zq7'.repeat(12)}`;
const leak = /Zq7|ghp_Z/;
const pem = generateKeyPairSync('rsa', { modulusLength: 1024 })
  .privateKey.export({ type: 'pkcs8', format: 'pem' })
  .toString();
const source = `export function connect(key = '${token}') {}
export function padded(${'a'.repeat(263)} = '${token}') {}
export const roles = { '${token}'() {} };
export const signer = \`${pem}\`;
export function start() { connect(); }
`;

test('no tool gives out a token or a private key, and each says that it masked one', async () => {
  const project = sandbox.repository();
  project.commit('Start', { 'a.ts': 'export function connect() {}\n' });
  project.commit(`Use ${token}\n\n${pem}`, { 'a.ts': source, 'README.md': `Log in with ${token}\n` });
  project.write({ 'a.ts': source.replaceAll('Zq7Z', 'Zq8Z') }).git('add', 'a.ts');
  const calls: [string, object][] = [
    ['read_file', { path: 'a.ts' }],
    ['read_file', { path: 'a.ts', rev: 'HEAD' }],
    ['read_many_files', { paths: ['*'] }],
    ['search_code', { query: '.', regex: true }],
    ['get_diff', { rev: 'HEAD' }],
    ['get_diff', { staged: true }],
    ['get_blame', { path: 'a.ts' }],
    ['get_history', {}],
    ['get_commit', { rev: 'HEAD' }],
    ['get_project_overview', {}],
    ['find_symbol', { query: 'connect' }],
    ['find_symbol', { query: 'padded' }],
    ['review_changes', { rev: 'HEAD' }],
    ['query_graph', { cypher: 'MATCH (s:Symbol) RETURN s.name, s.signature, reverse(s.signature)' }],
    ['propose_plan', { operation: { kind: 'reset', target: 'HEAD~1', mode: 'soft' } }],
  ];
  for (const [name, args] of calls) {
    const result = await tool(project, name, args);
    expect([name, result.masked]).toEqual([name, true]);
    expect(JSON.stringify(result)).not.toMatch(/Zq[78]|[78]qZ|ghp_Z/);
    for (const line of pem.split('\n').slice(1, -2)) expect(JSON.stringify(result)).not.toContain(line);
  }
  expect((await tool(project, 'find_symbol', { query: 'ghp_Zq' })).symbols).toEqual([]);
  expect(await tool(project, 'get_status')).not.toHaveProperty('masked');
});

test('a wrapped password is masked in a signature, which joins its lines', async () => {
  const project = sandbox
    .repository()
    .write({ 'a.py': 'def connect(password=(\n    "Zq7first"\n    "Zq7second"\n)):\n    pass\n' });
  const found = JSON.stringify(await tool(project, 'find_symbol', { query: 'connect' }));
  expect(found).toContain(secretMask);
  expect(found).not.toContain('Zq7');
});

test('lines keep their numbers and citations, and the person sees the truth', async () => {
  const project = sandbox.repository().write({ 'a.ts': source });
  const lastLine = source.split('\n').length - 1;
  expect(await tool(project, 'read_file', { path: 'a.ts', startLine: lastLine })).toMatchObject({
    text: 'export function start() { connect(); }\n',
  });
  expect((await tool(project, 'read_file', { path: 'a.ts', startLine: 6, endLine: 7 })).text).toBe(
    `${secretMask}\n${secretMask}\n`,
  );
  const citation = parseCitation((await tool(project, 'read_file', { path: 'a.ts', endLine: 1 })).citation);
  const repository = await openRepository(project.write({ 'a.ts': `\n${source}` }).root);
  expect(citation && (await checkCitation(repository, citation))).toMatchObject({
    state: 'moved',
    startLine: 2,
  });
  expect(await readFileContent(repository, { path: 'a.ts', evenIfLarge: false })).toMatchObject({
    text: `\n${source}`,
  });
});

test('a token across the end of a page, a snippet or a diff line is not shown in halves', async () => {
  const line = (before: number) => `${'x '.repeat(before / 2)}${token} needle\n`;
  const project = sandbox.repository();
  project.commit(line(15_990), {
    'page.txt': line(15_990),
    'diff.txt': line(1990),
    'snippet.txt': line(290),
  });
  const first = await tool(project, 'read_file', { path: 'page.txt' });
  const second = await tool(project, 'read_file', { path: 'page.txt', startColumn: first.nextColumn });
  expect(first.text + second.text).toBe(line(15_990).replace(token, secretMask));
  const others = [
    await tool(project, 'get_diff', { rev: 'HEAD' }),
    await tool(project, 'get_commit', { rev: 'HEAD' }),
    await tool(project, 'search_code', { query: 'x' }),
  ];
  expect(JSON.stringify(others)).not.toMatch(leak);
});

test('a search answers the same to a right guess at a secret as to a wrong one', async () => {
  const text = `// 登录密钥\nkey = "${token}"\n`;
  const project = sandbox.repository();
  project.commit(`Add\n\nIt uses ${token}.`, {
    'a.txt': text,
    'wrapped.txt': `apiKey =\n  "${token.slice(4)}"\n`,
    'gbk.txt': encode(text, 'gbk'),
    'wide.txt': encode(text, 'utf-16le', { addBOM: true }),
  });
  for (const rev of [undefined, 'HEAD']) {
    const search = (query: string, regex = true) => tool(project, 'search_code', { query, regex, rev });
    expect((await search('ghp_Zq7', false)).matches).toEqual([]);
    const [right, wrong] = [await search('Zq7|"\\[m'), await search('Zq8|"\\[m')];
    expect(right.matches).toMatchObject(
      Array(4).fill({ line: 2, snippet: expect.stringContaining(secretMask) }),
    );
    expect(wrong).toEqual(right);
  }
  expect((await tool(project, 'get_history', { query: 'ghp_Z' })).commits).toEqual([]);
  for (const query of ['it uses', 'it uses [Masked sec'])
    expect((await tool(project, 'get_history', { query })).commits).toHaveLength(1);
});

test('a plain password is masked in a commit message, and a part of a key in a signature', async () => {
  const [password, part] = ['onlylowercasewords', 'Zq7w'.repeat(10)];
  const project = sandbox.repository();
  project.commit(`Log in with db.password=${password}`, {
    'a.ts': `export const kty = 'oct';\nexport function sign(k = '${part}') {}\n`,
  });
  const results = [
    await tool(project, 'get_history'),
    await tool(project, 'get_commit', { rev: 'HEAD' }),
    await tool(project, 'get_blame', { path: 'a.ts' }),
    await tool(project, 'find_symbol', { query: 'sign' }),
  ];
  expect(results.map(({ masked }) => masked)).toEqual([true, true, true, true]);
  expect(JSON.stringify(results)).not.toMatch(new RegExp(`${password}|${part}`));
});

test('a secret is masked in the prefix of a router, the name of a handler and the name of a call', async () => {
  // Only its name shows that this is a secret, so masking a finished result would miss it.
  const key = 'Zq7x'.repeat(6);
  const project = sandbox.repository().write({
    'a.js': `const express = require('express');
const apiKey = '${key}';
const hooks = express.Router();
hooks.post('/new', function handle() {});
express().use('/${key}', hooks);
function run(table) { table['${key}'](); }`,
    'Program.cs': `var apiKey = "${key}";\napp.MapPost("/${key}", () => 1);`,
  });
  const calls: [string, object][] = [
    ['get_routes', {}],
    ['get_callees', { symbol: 'run' }],
    ['find_symbol', { query: 'POST', path: 'Program.cs' }],
  ];
  for (const [name, args] of calls) {
    const result = JSON.stringify(await tool(project, name, args));
    expect.soft(result, name).toContain(secretMask);
    expect.soft(result, name).not.toMatch(leak);
  }
});
