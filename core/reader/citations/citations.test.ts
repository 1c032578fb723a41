import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import type { TestRepository } from '../../../testing/sandbox';
import { sha256, tool } from '../../../testing/tools';
import { type Citation, parseCitation } from '../../schemas/citation';
import { openRepository } from '../../settings/trust';
import { checkCitation } from './citations';

const original = 'one\ntwo\nthree\nfour\n';

async function check(project: TestRepository, link: string, changes: Partial<Citation> = {}) {
  const citation = parseCitation(link);
  if (!citation) throw new Error(`${link} is not a citation`);
  return checkCitation(await openRepository(project.root), { ...citation, ...changes });
}

test('a citation is current, then moved, then changed, then missing', async () => {
  const project = sandbox.repository().write({ 'a.txt': original });
  const { citation } = await tool(project, 'read_file', { path: 'a.txt', startLine: 2, endLine: 3 });
  expect(await check(project, citation)).toEqual({
    state: 'current',
    path: 'a.txt',
    startLine: 2,
    endLine: 3,
    file: { text: original, sha256: sha256(original), encoding: 'utf-8' },
  });
  project.write({ 'a.txt': 'two\r\nnew\r\none\r\ntwo\r\nthree' });
  expect(await check(project, citation)).toMatchObject({ state: 'moved', startLine: 4, endLine: 5 });
  project.write({ 'a.txt': 'one\ntwo\n3\nfour\n' });
  expect(await check(project, citation)).toMatchObject({ state: 'changed', startLine: 2, endLine: 3 });
  project.write({ 'a.txt': null });
  expect(await check(project, citation)).toMatchObject({ state: 'missing', file: null });
});

test.each(['\n', '\r\n'])(
  'a citation that was narrowed follows its own lines, which end in %j',
  async (end) => {
    const project = sandbox.repository();
    const version = (text: string) => ({ 'a.txt': text.replaceAll('\n', end) });
    project.commit('Add', { '.gitattributes': '* text=auto\n', ...version(original) });
    const { citation } = await tool(project, 'read_file', { path: 'a.txt' });
    const narrowed = { startLine: 3, endLine: 4 };
    const moved = { state: 'moved', startLine: 4, endLine: 5 };
    project.write(version('zero\none\n2\nthree\nfour\n'));
    expect(await check(project, citation, narrowed)).toMatchObject(moved);
    project.commit('Change');
    expect(await check(project, citation.replace(/&anchor=\w+/, ''), narrowed)).toMatchObject(moved);
    expect((await check(project, citation, { startLine: 2, endLine: 3 })).state).toBe('changed');
    expect((await check(project, citation, { startLine: 4, endLine: 5 })).state).toBe('changed');
  },
);

test('changed lines come with what they were and what took their place, where Git has the old bytes', async () => {
  const project = sandbox.repository();
  project.commit('Add', { 'a.txt': original });
  const { citation } = await tool(project, 'read_file', { path: 'a.txt', startLine: 2, endLine: 3 });
  const before = { startLine: 2, lines: ['two', 'three'] };
  project.commit('Change', { 'a.txt': 'zero\none\ntwo\n3\n3.5\nfour\n' });
  expect(await check(project, citation)).toMatchObject({
    state: 'changed',
    startLine: 2,
    change: { before, after: { startLine: 3, lines: ['two', '3', '3.5'] } },
  });
  project.write({ 'a.txt': 'one\nfour\n' });
  expect((await check(project, citation)).change).toEqual({ before, after: { startLine: 2, lines: [] } });
});

test('a line with a twin is followed through the diff, and is not mistaken for it when it changes', async () => {
  const project = sandbox.repository();
  const file = (first: string, padding = '') => ({ 'a.txt': `${padding}a\n${first}\nb\nsame\nc\n` });
  project.commit('Add', file('same'));
  const { citation } = await tool(project, 'read_file', { path: 'a.txt', startLine: 2, endLine: 2 });
  project.write(file('other'));
  expect((await check(project, citation)).state).toBe('changed');
  project.write(file('same', '1\n2\n'));
  const second = { startLine: 4, endLine: 4 };
  expect(await check(project, citation, second)).toMatchObject({ state: 'moved', startLine: 6 });
});

test('a citation of a commit outlives edits, and is foreign in another clone', async () => {
  const project = sandbox.repository();
  project.commit('Add', { 'a.txt': original });
  const { citation } = await tool(project, 'read_file', { path: 'a.txt', rev: 'HEAD' });
  project.commit('Remove', { 'a.txt': null });
  expect((await check(project, citation)).state).toBe('current');
  expect((await check(project, citation, { rev: 'f'.repeat(40) })).state).toBe('missing');
  expect((await check(project, citation, { endLine: 99 })).state).toBe('changed');
  expect(await check(sandbox.clone(project, 'copy'), citation)).toMatchObject({
    state: 'foreign',
    file: null,
  });
});

test('a made-up citation cannot open a file outside the project', async () => {
  const project = sandbox.repository().write({ 'a.txt': original });
  const { citation } = await tool(project, 'read_file', { path: 'a.txt' });
  for (const path of ['../home/.gitconfig', '.git/config']) {
    await expect(check(project, citation, { path })).rejects.toMatchObject({ code: 'path_refused' });
  }
});
