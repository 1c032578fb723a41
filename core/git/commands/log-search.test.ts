import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import type { TestRepository } from '../../../testing/sandbox';
import type { CommitFilter } from '../../schemas/history';
import { openRepository } from '../../settings/trust';
import { searchCommits, streamMatchingCommits } from './log-search';

const body = Array.from({ length: 20 }, (_, line) => `line ${line}\n`).join('');

function project() {
  const repo = sandbox.repository();
  repo.commit('Add the Émetteur\n\nFixes a.*b', { 'old [1].txt': body, HEAD: 'a file\n' });
  repo.commit('Raise the limit', { 'old [1].txt': `${body}limit(3)\n` });
  repo.git('config', 'user.name', 'Zoë Other');
  repo.commit('Move it', { 'old [1].txt': null, 'src/new.txt': `${body}limit(3)\n` });
  repo.commit('Raise the limit again', { 'src/new.txt': `${body}limit(5)\n`, 'src/M': '' });
  repo.commit('Touch the rest', { HEAD: 'changed\n', 'old 1.txt': 'other\n' });
  return repo;
}

async function search(repo: TestRepository, filter: CommitFilter & { skip?: number; limit?: number }) {
  const tips = [repo.git('rev-parse', 'HEAD')];
  return searchCommits(await openRepository(repo.root), tips, { limit: 100, ...filter });
}

async function subjects(repo: TestRepository, filter: CommitFilter) {
  return (await search(repo, filter)).commits.map(({ subject }) => subject);
}

test('text is literal, in any case, and words may be in the message, the author or the id', async () => {
  const repo = project();
  expect(await subjects(repo, { message: 'A.*B' })).toEqual(['Add the Émetteur']);
  expect(await subjects(repo, { message: 'R.*limit' })).toEqual([]);
  expect(await subjects(repo, { words: ['émetteur'] })).toEqual(['Add the Émetteur']);
  expect(await subjects(repo, { words: ['zoë', 'limit'] })).toEqual(['Raise the limit again']);
  expect(await subjects(repo, { words: [repo.git('rev-parse', '--short', 'HEAD~2')] })).toEqual(['Move it']);
  expect(await subjects(repo, { author: 'test author' })).toEqual(['Raise the limit', 'Add the Émetteur']);
  expect(await subjects(repo, { code: '--output=x', message: '--all' })).toEqual([]);
});

test('dates take in their beginning and leave out their end', async () => {
  const repo = project();
  const written = (rev: string) => Date.parse(repo.git('log', '-1', '--format=%aI', rev, '--'));
  expect(await subjects(repo, { after: written('HEAD~2'), before: written('HEAD~1') })).toEqual(['Move it']);
});

test('a file is followed across a rename, even one that the filter leaves out', async () => {
  const repo = project();
  const { commits } = await search(repo, { path: 'src/new.txt', message: 'limit' });
  expect(commits.map(({ subject, path }) => [subject, path])).toEqual([
    ['Raise the limit again', 'src/new.txt'],
    ['Raise the limit', 'old [1].txt'],
  ]);
  expect(await subjects(repo, { path: 'src/new.txt', code: 'line 7' })).toEqual(['Add the Émetteur']);
  expect(await subjects(repo, { path: 'HEAD' })).toEqual(['Touch the rest', 'Add the Émetteur']);
  expect(await subjects(repo, { path: 'src' })).toEqual(['Raise the limit again', 'Move it']);
  expect(await subjects(repo, { pathContains: 'D [1' })).toEqual([
    'Move it',
    'Raise the limit',
    'Add the Émetteur',
  ]);
});

test('pages join up across a rename', async () => {
  const repo = project();
  const first = await search(repo, { path: 'src/new.txt', limit: 2 });
  const second = await search(repo, { path: 'src/new.txt', limit: 2, skip: 2 });
  expect([first.nextSkip, second.nextSkip]).toEqual([2, null]);
  expect([...first.commits, ...second.commits].map(({ id }) => id)).toEqual(
    repo.git('rev-list', 'HEAD~1', '--').split('\n'),
  );
});

test("changed code is found whatever the user's configuration, and no text converter runs", async () => {
  const repo = project();
  const converter = repo.script('.git/convert', 'touch converted');
  repo.write({ '.git/info/attributes': '* diff=own\n' });
  const config = {
    'diff.own.textconv': converter,
    'diff.external': converter,
    'diff.orderFile': 'missing',
    'diff.renames': 'false',
    'grep.patternType': 'perl',
    'log.showRoot': 'false',
    'color.ui': 'always',
  };
  for (const entry of Object.entries(config)) repo.git('config', ...entry);
  expect(await subjects(repo, { code: 'limit(' })).toEqual(['Raise the limit again', 'Raise the limit']);
  expect(await subjects(repo, { code: 'a file' })).toEqual(['Touch the rest', 'Add the Émetteur']);
  expect(repo.has('converted')).toBe(false);
});

test('a search for code goes on past a file that the clone lacks, and names its commit', async () => {
  const repo = sandbox.repository();
  const first = repo.commit('First', { 'a.txt': 'needle one\n' });
  const broken = repo.commit('Broken', { 'lost.txt': 'needle two\n' });
  const last = repo.commit('Last', { 'b.txt': 'needle three\n' });
  repo.write({ [repo.git('rev-parse', 'HEAD:lost.txt').replace(/^../, '.git/objects/$&/')]: null });
  const unreadable: string[] = [];
  const options = { onUnreadable: (id: string) => unreadable.push(id) };
  const batches = streamMatchingCommits(await openRepository(repo.root), [last], { code: 'needle' }, options);
  expect((await Array.fromAsync(batches)).flat()).toMatchObject([
    { id: last, path: 'b.txt' },
    { id: first, path: 'a.txt' },
  ]);
  expect(unreadable).toEqual([broken]);
});
