import { expect, test } from 'vitest';
import { importCommits, straightHistory } from '../../../testing/import-commits';
import { sandbox } from '../../../testing/isolate';
import type { TestRepository } from '../../../testing/sandbox';
import { openRepository } from '../../settings/trust';
import { listSearchTips, readFirstPage, streamAncestry } from './history';
import { describeCommits, readCommit } from './log';

async function firstPage(repo: TestRepository, rev: string | null = null) {
  const page = await readFirstPage(await openRepository(repo.root), rev);
  return { ...page, subjects: page.commits.map(({ subject }) => subject) };
}

const readAncestry = async (repository, rev) =>
  (await Array.fromAsync(streamAncestry(repository, rev))).join('').trimEnd();

test('a child whose clock was behind still stands above its parent, on the first page and in the whole', async () => {
  const repo = sandbox.repository();
  importCommits(repo, [
    { message: 'Root', time: 1000, parents: [] },
    { message: 'Fork', time: 5000, parents: [0] },
    { message: 'Behind', time: 2000, parents: [1], branch: 'side' },
    { message: 'Tip', time: 6000, parents: [1] },
  ]);
  expect(repo.git('log', '--all', '--format=%s').split('\n')).toEqual(['Tip', 'Fork', 'Behind', 'Root']);
  const { subjects, commits } = await firstPage(repo);
  expect(subjects).toEqual(['Tip', 'Behind', 'Fork', 'Root']);
  expect((await readAncestry(await openRepository(repo.root), null)).split('\n')).toEqual(
    commits.map(({ id, parents }) => [id, ...parents].join(' ')),
  );
});

test('an unborn branch has no history of its own, and does not hide the others', async () => {
  const repo = sandbox.repository();
  expect(await firstPage(repo)).toMatchObject({ subjects: [], head: null, branchRef: 'refs/heads/main' });
  repo.commit('First');
  repo.git('switch', '--orphan', 'fresh');
  expect((await firstPage(repo)).subjects).toEqual(['First']);
  expect((await firstPage(repo, 'HEAD')).subjects).toEqual([]);
});

test('a detached HEAD is listed; stashes, notes, private refs and tags of files are not', async () => {
  const repo = sandbox.repository('project', '--object-format=sha256');
  repo.commit('First', { HEAD: 'a file\n' });
  repo.git('switch', '--detach');
  const head = repo.commit('Detached');
  repo.git('tag', 'key', 'HEAD:HEAD');
  const { version } = await firstPage(repo);
  const hidden = repo.git('commit-tree', '-m', 'Private', 'HEAD^{tree}');
  repo.git('update-ref', 'refs/gitmanager/pin', hidden);
  repo.git('notes', 'add', '-m', 'A note');
  repo.write({ HEAD: 'edited\n' }).git('stash');

  expect(await firstPage(repo)).toMatchObject({
    subjects: ['Detached', 'First'],
    head,
    branchRef: null,
    version,
  });
  const repository = await openRepository(repo.root);
  expect((await readAncestry(repository, null)).split('\n')).toHaveLength(2);
  expect(await listSearchTips(repository, null, { words: ['Private'] })).not.toContain(hidden);
  expect(await listSearchTips(repository, null, { words: [hidden.slice(0, 9)] })).toContain(hidden);
});

test('a shallow clone ends where it was cut, and deepening it is a change', async () => {
  const source = sandbox.repository('source');
  importCommits(source, straightHistory(5));
  const clone = sandbox.clone(source, 'clone', '--no-local', '--depth=2');
  const before = await firstPage(clone);
  expect(before).toMatchObject({ isShallow: true, commits: [{ subject: 'Commit 5' }, { parents: [] }] });
  clone.git('fetch', '--deepen=1');
  expect((await firstPage(clone)).version).not.toBe(before.version);
});

test('more branches than a command line holds, and a huge message, are all listed', async () => {
  const repo = sandbox.repository();
  const branches = straightHistory(1200).map((commit, index) => ({ ...commit, branch: `b${index}` }));
  importCommits(repo, [...branches, { message: 'x'.repeat(3_000_000), time: 1_700_000_000, parents: [0] }]);
  const { subjects, isWhole } = await firstPage(repo);
  expect([subjects[0]?.length, subjects[1], isWhole]).toEqual([1000, 'Commit 1200', false]);
  const repository = await openRepository(repo.root);
  const ids = (await readAncestry(repository, null)).split('\n').map((line) => line.split(' ')[0] ?? '');
  expect(ids).toHaveLength(1201);
  expect((await describeCommits(repository, ids.toReversed()))[0]?.subject).toBe('Commit 1');
});

test.each(['true', 'false'])('an author is named as by git log under log.mailmap=%s', async (value) => {
  const project = sandbox.repository();
  const id = project.commit('Start', { '.mailmap': 'Proper Name <author@example.test>\n' });
  project.git('config', 'log.mailmap', value);
  const { author } = await readCommit(await openRepository(project.root), id);
  expect(project.git('log')).toContain(`Author: ${author} <`);
});
