import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { numberedLines } from '../../testing/lines';
import { pagesOf, refusalOf, tool } from '../../testing/tools';
import type { Commit } from '../schemas/git';

test('get_history pages, follows renames, and filters by literal message and by author', async () => {
  const project = sandbox.repository();
  project.commit('Add a', { 'a.txt': numberedLines(9) });
  project.git('commit', '--allow-empty', '--author=Ada <ada@example.test>', '--message=Other\n\nFixes [a.*]');
  project.commit('Rename', { 'a.txt': null, 'src/b.txt': numberedLines(9) });
  const subjects = async (args: object) =>
    (await pagesOf(project, 'get_history', args)).map(({ commits }) =>
      commits.map(({ subject }: Commit) => subject),
    );
  expect(await subjects({ limit: 2 })).toEqual([['Rename', 'Other'], ['Add a']]);
  expect(await subjects({ rev: 'HEAD~1' })).toEqual([['Other', 'Add a']]);
  expect(await subjects({ path: 'src/b.txt', limit: 1 })).toEqual([['Rename'], ['Add a']]);
  expect(await subjects({ path: 'src' })).toEqual([['Rename']]);
  expect(await subjects({ query: '[A.*]' })).toEqual([['Other']]);
  expect(await subjects({ author: 'ada' })).toEqual([['Other']]);
  expect(await subjects({ author: 'ada', query: 'Rename' })).toEqual([[]]);
  expect(await refusalOf(project, 'get_history', { rev: 'nowhere' })).toBe('not_found');
});

test('get_blame gives each line its commit, on disk and at a revision, in pages', async () => {
  const project = sandbox.repository();
  const first = project.commit('Add', { 'a.txt': numberedLines(600) });
  const second = project.commit('Change', { 'a.txt': numberedLines(600).replace('line 2', 'two') });
  project.write({ 'a.txt': project.read('a.txt').replace('line 3', 'three') });
  expect(await tool(project, 'get_blame', { path: 'a.txt', endLine: 3 })).toMatchObject({
    lines: [
      { line: 1, commit: first },
      { line: 2, commit: second },
      { line: 3, commit: null },
    ],
    commits: [{ subject: 'Change' }, { subject: 'Add' }],
    nextLine: null,
  });
  const page = await tool(project, 'get_blame', { path: 'a.txt', startLine: 2, rev: first });
  expect([page.lines.length, page.lines[0], page.nextLine]).toEqual([500, { line: 2, commit: first }, 502]);
});

test('get_branches lists local branches before remote ones', async () => {
  const origin = sandbox.repository('origin');
  const commit = origin.commit('Start');
  origin.git('tag', 'v1');
  expect((await tool(sandbox.clone(origin, 'clone'), 'get_branches')).branches).toMatchObject([
    { name: 'main', commit, current: true, remote: false, upstream: 'origin/main' },
    { name: 'origin/main', commit, current: false, remote: true },
  ]);
});

test('get_reflog finds a commit that was reset away, in pages that agree with Git', async () => {
  const project = sandbox.repository();
  project.commit('Start');
  const lost = project.commit('Lost');
  project.git('reset', '--hard', 'HEAD~');
  for (let move = 0; move < 25; move++)
    for (const to of [lost, `${lost}~`]) project.git('update-ref', '-m', 'move', 'refs/heads/other', to);
  project.git('update-ref', '-m', 'pull https://ada:hunter2hunter2@example.test/a', 'refs/heads/other', lost);
  expect((await tool(project, 'get_reflog')).entries).toMatchObject([
    { action: 'reset: moving to HEAD~', subject: 'Start' },
    { id: lost, action: 'commit: Lost' },
    { subject: 'Start' },
  ]);
  const pages = await pagesOf(project, 'get_reflog', { ref: 'other' });
  expect(pages.map(({ entries }) => entries.length)).toEqual([50, 1]);
  expect(pages.flatMap(({ entries }) => entries.map(({ id }: Commit) => id)).join('\n')).toBe(
    project.git('reflog', '--format=%H', 'other'),
  );
  expect(JSON.stringify(pages)).not.toContain('hunter2');
  for (const ref of ['gone', '--all', 'HEAD~1'])
    expect(await refusalOf(project, 'get_reflog', { ref })).toBe('not_found');
  project.git('reflog', 'expire', '--expire=now', '--all');
  expect(await tool(project, 'get_reflog')).toMatchObject({
    entries: [],
    note: expect.stringContaining('expired'),
  });
});

test('get_reflog lists the stashes, and get_diff reads one without its secrets', async () => {
  const project = sandbox.repository();
  project.commit('Start', { 'a.txt': 'a\n' });
  expect(await tool(project, 'get_reflog', { ref: 'stash' })).toEqual({ entries: [], nextSkip: null });
  project.write({ 'a.txt': 'older\n' }).git('stash', '--message=Older');
  project
    .write({ 'new.txt': 'new\n', '.env': 'KEY=1\n' })
    .git('stash', '--include-untracked', '--message=Newer');
  const [newer, older] = (await tool(project, 'get_reflog', { ref: 'stash' })).entries;
  expect(older).toMatchObject({
    name: 'stash@{1}',
    id: project.git('rev-parse', 'stash@{1}'),
    action: 'On main: Older',
  });
  expect((await tool(project, 'get_diff', { rev: older.id })).files[0].hunks[0].text).toContain('+older');
  expect(await tool(project, 'get_diff', { rev: newer.untrackedCommit })).toMatchObject({
    files: [{ path: 'new.txt' }],
    withheld: [{ path: '.env' }],
  });
});
