import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { openRepository } from '../../settings/trust';
import { searchDiff } from './search';

async function find(project, subject, text, matchCase = false) {
  const search = { subject, text, matchCase, ignoreWhitespace: false };
  const { files, ...rest } = await searchDiff(await openRepository(project.root), search);
  const places = files.flatMap(({ path, matches }) =>
    matches.map(({ isOld, line, column }) => `${path} ${isOld ? '-' : ''}${line}:${column}`),
  );
  return { places, ...rest };
}

test('a text is found in removed, added and far unchanged lines, in any encoding and under any name', async () => {
  const project = sandbox.repository();
  const filler = 'diff --git a/x b/x\n'.repeat(20);
  project.commit('Before', { 'a.txt': `cost(1)\n${filler}old Cost(\n`, 'same.txt': 'cost(\n' });
  const id = project.commit('After', {
    'a.txt': `cost(1)\n${filler}cost( cost(\n`,
    'big.txt': 'cost(\n'.repeat(400_000),
    "b 项'.txt": '\uFEFFcost(\r\n',
    'wide.txt': Buffer.from('\uFEFF\ncost(\n', 'utf16le'),
  });
  const subject = { kind: 'commit', id, parent: 0 };
  expect(await find(project, subject, 'cost(')).toEqual({
    places: ['a.txt 1:0', 'a.txt -22:4', 'a.txt 22:0', 'a.txt 22:6', "b 项'.txt 1:0", 'wide.txt 2:0'],
    isCut: false,
    notSearched: ['big.txt'],
  });
  expect((await find(project, subject, 'Cost', true)).places).toEqual(['a.txt -22:4']);
});

test('untracked files are searched, and a search that stops at its limit says so', async () => {
  const project = sandbox.repository();
  project.commit('Start', { 'a.txt': 'one\n' });
  project.write({ 'a.txt': 'two\n', 'new.txt': `two\n${'x'.repeat(10_001)}\n` });
  const subject = { kind: 'working', staged: false };
  expect((await find(project, subject, 'two')).places).toEqual(['a.txt 1:0', 'new.txt 1:0']);
  expect((await find(project, subject, 'x')).isCut).toBe(true);
});
