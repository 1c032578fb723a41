import { readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { repositoryStates, twoCommits } from '../../testing/repository-states';
import type { TestRepository } from '../../testing/sandbox';
import { pathsOf, refusalOf, tool } from '../../testing/tools';
import { checkCitation } from '../reader/citations/citations';
import { parseCitation } from '../schemas/citation';
import { openRepository } from '../settings/trust';

async function readEverything(project: TestRepository, rev?: string) {
  return {
    status: await tool(project, 'get_status'),
    history: await tool(project, 'get_history', { rev }),
    listing: await tool(project, 'list_files', { rev }),
    search: await tool(project, 'search_code', { query: 'text', rev }),
    found: await tool(project, 'find_code', { question: 'text', rev }),
    file: await tool(project, 'read_file', { path: 'a.txt', rev }),
    diff: await tool(project, 'get_diff', { rev }),
  };
}

test('awkward names are listed, searched, diffed, read, blamed and cited', async () => {
  const names = [
    'café 文件 (1).txt',
    'a "b" \'c\'',
    'line\nbreak',
    '-n',
    ':(top)x',
    'HEAD',
    '*.txt',
    '[id]/#a?%20.ts',
  ].sort();
  const project = sandbox.repository('项目 (副本)');
  project.commit('Add', Object.fromEntries(names.map((name, index) => [name, `text ${index}\n`])));
  const repository = await openRepository(project.root);
  for (const rev of [undefined, 'HEAD']) {
    expect(pathsOf((await tool(project, 'list_files', { rev })).entries)).toEqual([...names, '[id]'].sort());
    expect(pathsOf((await tool(project, 'search_code', { query: 'text', rev })).matches)).toEqual(names);
    expect(pathsOf((await tool(project, 'find_code', { question: 'text', rev })).results).sort()).toEqual(
      names,
    );
    for (const [index, path] of names.entries()) {
      const { text, citation } = await tool(project, 'read_file', { path, rev });
      const parsed = parseCitation(citation);
      expect(text).toBe(`text ${index}\n`);
      expect(parsed && (await checkCitation(repository, parsed))).toMatchObject({ state: 'current', path });
    }
  }
  expect((await tool(project, 'get_diff', { rev: 'HEAD' })).files).toMatchObject(
    names.map((path) => ({ path, additions: 1 })),
  );
  expect((await tool(project, 'get_blame', { path: 'HEAD' })).lines).toHaveLength(1);
});

test.each(Object.entries(repositoryStates))('every tool reads %s', async (name, build) => {
  const project = build(sandbox).write({ 'a.txt': 'edited text\n' });
  const cut = { error: { message: expect.stringContaining('history is cut') } };
  const changed = {
    files: expect.arrayContaining([expect.objectContaining({ path: 'a.txt', additions: 1 })]),
  };
  for (const [rev, text] of [
    [undefined, 'edited text'],
    ['HEAD', 'new text'],
  ]) {
    expect(await readEverything(project, rev)).toMatchObject({
      status: { files: [{ path: 'a.txt' }] },
      history: { commits: expect.arrayContaining([expect.objectContaining({ subject: 'Second' })]) },
      listing: { entries: expect.arrayContaining([{ path: 'a.txt', type: 'file' }]) },
      search: { matches: [{ snippet: text }], unsearched: [] },
      found: { results: [{ snippet: text }] },
      file: { text: `${text}\n` },
      diff: rev && name === 'a shallow clone' ? cut : changed,
    });
  }
});

test('a repository with no commit yet is read from disk', async () => {
  const project = sandbox.repository().write({ 'a.txt': 'text\n' });
  expect(await readEverything(project)).toMatchObject({
    status: { head: null },
    history: { commits: [] },
    search: { matches: [{ path: 'a.txt' }] },
    diff: { files: [{ status: 'untracked' }] },
  });
  expect(await refusalOf(project, 'get_commit', { rev: 'HEAD' })).toBe('not_found');
});

test("the user's display settings change no result, and no read writes the index", async () => {
  const project = twoCommits(sandbox).write({ 'a.txt': 'edited text\n', 'new/c.txt': 'text\n' });
  const plain = [await readEverything(project), await readEverything(project, 'HEAD')];
  const settings = ['diff.noprefix=true', 'diff.external=false', 'color.ui=always', 'color.diff=always'];
  for (const setting of settings) project.git('config', '--global', ...setting.split('='));
  Object.assign(process.env, { LANG: 'zh_CN.UTF-8', LANGUAGE: 'zh_CN' });
  utimesSync(project.path('far/b.txt'), 1, 1);
  const index = () => [statSync(project.path('.git/index')).ino, readFileSync(project.path('.git/index'))];
  const before = index();
  expect([await readEverything(project), await readEverything(project, 'HEAD')]).toEqual(plain);
  expect(index()).toEqual(before);
});

test('content that the clone lacks is named, and the rest is read', async () => {
  const project = twoCommits(sandbox);
  const id = project.git('rev-parse', 'HEAD~1:a.txt');
  rmSync(project.path(`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`));
  const { search, file, diff } = await readEverything(project, 'HEAD~1');
  const lacking = [{ path: 'a.txt', reason: 'unavailable' }];
  expect([search.unsearched, diff.withheld, pathsOf(diff.files)]).toEqual([lacking, lacking, ['far/b.txt']]);
  expect(file.error.message).toBe('This clone does not hold the content of a.txt.');
});
