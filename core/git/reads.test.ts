import { chmodSync, readdirSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { numberedLines } from '../../testing/lines';
import { has, needs } from '../../testing/needs';
import type { TestRepository } from '../../testing/sandbox';
import { pathsOf } from '../../testing/tools';
import type { Comparison } from '../schemas/git';
import { msg } from '../schemas/message';
import { readBlame } from './commands/blame';
import { readObjectSizes, readObjects } from './commands/cat-file';
import { listDeletions, listStagedDeletions } from './commands/deletions';
import { countChangedLines, listChangedFiles, readPatch, readPatchWithin } from './commands/diff';
import { listIndex, listTree, streamIndex, streamTree } from './commands/entries';
import { listRefs } from './commands/for-each-ref';
import { readFirstPage, streamAncestry } from './commands/history';
import { listIgnoredFolders } from './commands/ignored-folders';
import { describeCommits, readCommit } from './commands/log';
import { searchCommits } from './commands/log-search';
import { findMergeBase } from './commands/merge-base';
import { findCommit } from './commands/rev-parse';
import { readStatus } from './commands/status';
import { listIgnoredFiles, listWorkingFiles, streamWorkingFiles } from './commands/working-files';
import { readOnlyFs } from './library/access';
import { locateRepository } from './locate';
import { withWriteLock } from './lock';
import { listRemotes } from './remotes/remote';
import type { Repository } from './repository';

async function openWithoutGit(root: string): Promise<Repository> {
  const { PATH } = process.env;
  process.env.PATH = sandbox.home;
  return locateRepository(root).finally(() => Object.assign(process.env, { PATH }));
}

function stampsUnder(folder: string): string[] {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return files.map((file) => `${file} ${statSync(join(folder, file)).mtimeMs}`);
}

/** Newer Gits write UTC as `Z`. */
const comparable = (answer: unknown) =>
  JSON.parse(
    JSON.stringify(answer, (_, value) => (value instanceof Map ? [...value] : value)).replaceAll(
      '+00:00',
      'Z',
    ),
  );

/** Asks Git and the library, and gives their answer once it is the same and the library has written nothing. */
async function both<Answer>({ root }: TestRepository, ask: (repository: Repository) => Promise<Answer>) {
  const [withGit, withoutGit] = [await locateRepository(root), await openWithoutGit(root)];
  expect(withoutGit).toEqual({
    ...withGit,
    checkouts: undefined,
    withoutGit: msg`Git is not installed, or not on the PATH.`,
  });
  const expected = await ask(withGit);
  const before = stampsUnder(withGit.commonDir);
  expect(comparable(await ask(withoutGit))).toEqual(comparable(expected));
  expect(stampsUnder(withGit.commonDir)).toEqual(before);
  return expected;
}

/** Every file that differs, with its line counts and its hunks. */
async function diffOf(repository: Repository, comparison: Comparison) {
  const files = await listChangedFiles(repository, comparison);
  const counts = await countChangedLines(repository, comparison);
  const described = files.map(async (file) => {
    const { path, oldPath, status, oldId } = file;
    const { binary, hunks } = await readPatch(repository, comparison, file);
    const shown = hunks.map(({ heading: _, lines, ...range }) => ({
      ...range,
      lines: lines.map(({ kind, bytes }) => `${kind} ${bytes.toString('latin1')}`),
    }));
    return { path, oldPath, status, oldId, binary, counts: counts.get(path), hunks: shown };
  });
  return Promise.all(described);
}

/** Packed and loose objects, a merge, a rename with an edit, tags and an upstream. */
function withHistory() {
  const origin = sandbox.repository('origin');
  const first = origin.commit('Start\nwrapped\n\nBody', {
    'a.txt': numberedLines(30),
    'src/登录 (1).ts': 'login\n',
    'src.txt': 'beside the folder\n',
    'logo.bin': Buffer.of(0, 1),
  });
  origin.git('tag', '-a', 'v1', '-m', 'First');
  origin.git('switch', '-c', 'side');
  origin.commit('Side', { 'a.txt': numberedLines(30).replace('line 28', 'side') });
  origin.git('switch', 'main');
  origin.commit('Main', {
    'a.txt': numberedLines(30).replace('line 2\n', 'main\nmore\n'),
    'logo.bin': Buffer.of(0, 2),
  });
  origin.git('merge', '--no-commit', 'side');
  origin.commit('Merge side');
  origin.commit('Move', { 'a.txt': null, 'docs/b.txt': origin.read('a.txt').replace('line 15\n', '') });
  const project = sandbox.clone(origin, 'project', '--no-local');
  project.git('reset', '--hard', 'HEAD~1');
  project.git('cherry-pick', '-x', 'origin/main');
  project.git('commit', '--amend', '--no-edit', '--date=2024-05-06T07:08:09-03:30');
  project.git('tag', 'light');
  return { project, origin, first };
}

test('refs, revisions and history', async () => {
  const { project, first } = withHistory();
  const head = project.git('rev-parse', 'HEAD');
  expect((await both(project, listRefs)).map(({ name }) => name).sort()).toEqual(
    'light main origin/main origin/side v1'.split(' '),
  );
  const revs = [
    'HEAD',
    '@',
    'v1',
    'origin',
    'main~1^2',
    'HEAD^^',
    'HEAD^0',
    'v1^{}',
    first.slice(0, 7),
    'v1~1',
    'none',
    '../HEAD',
  ];
  const ids = await both(project, (repository) =>
    Promise.all(revs.map((rev) => findCommit(repository, rev))),
  );
  expect(ids).toEqual([
    ...project.git('rev-parse', ...revs.slice(0, -3).map((rev) => `${rev}^0`)).split('\n'),
    null,
    null,
    null,
  ]);

  const page = await both(project, async (repository) => (await readFirstPage(repository, null)).commits);
  expect(page).toHaveLength(6);
  await both(project, async (repository) =>
    (await Array.fromAsync(streamAncestry(repository, null))).join(''),
  );
  await both(project, (repository) => describeCommits(repository, [first, head]));
  await both(project, (repository) => readCommit(repository, head));
  await both(project, listRemotes);
  expect(
    await both(project, (repository) =>
      findMergeBase(repository, head, project.git('rev-parse', 'origin/main')),
    ),
  ).toBe(project.git('rev-parse', 'HEAD~1'));
  const subjects = async (filter: object) =>
    (
      await both(project, (repository) => searchCommits(repository, [head], { ...filter, limit: 9 }))
    ).commits.map(({ subject }) => subject);
  expect(await subjects({ path: 'docs/b.txt' })).toEqual(['Move', 'Main', 'Side', 'Start wrapped']);
  expect(await subjects({ path: 'src' })).toEqual(['Start wrapped']);
  expect(await subjects({ pathContains: 'LOGO' })).toEqual(['Main', 'Start wrapped']);
  expect(await subjects({ message: 'side', skip: 1 })).toEqual(['Side']);
  expect(await both(project, (repository) => listDeletions(repository, [head], []))).toMatchObject([
    { paths: ['a.txt'] },
  ]);
});

test('trees, content, the diff of each commit, and blame', async () => {
  const { project } = withHistory();
  const head = project.git('rev-parse', 'HEAD');
  const entries = await both(project, (repository) => listTree(repository, head, { recursive: true }));
  const whole = async <Item>(batches: AsyncIterable<Item[]>) => (await Array.fromAsync(batches)).flat();
  expect(await both(project, (repository) => whole(streamTree(repository, head)))).toEqual(entries);
  await both(project, (repository) => whole(streamIndex(repository)));
  await both(project, (repository) => whole(streamWorkingFiles(repository)));
  expect(pathsOf(entries)).toEqual(['docs/b.txt', 'logo.bin', 'src.txt', 'src/登录 (1).ts']);
  for (const paths of [[], ['src'], ['docs/b.txt', 'none']]) {
    await both(project, (repository) => listTree(repository, head, { paths }));
  }
  const ids = [...entries.map(({ id }) => id), '1'.repeat(40)];
  expect((await both(project, (repository) => readObjectSizes(repository, ids))).size).toBe(4);
  await both(project, (repository) => readObjects(repository, ids));
  for (const line of project.git('rev-list', '--parents', 'HEAD').split('\n')) {
    const [to = '', from = null] = line.split(' ');
    expect(
      await both(project, (repository) => diffOf(repository, { kind: 'commits', from, to })),
    ).not.toEqual([]);
  }
  project.write({ 'docs/b.txt': project.read('docs/b.txt').replace('line 9', 'mine') });
  for (const options of [{}, { commit: head }, { startLine: 9, endLine: 28 }]) {
    const { commits } = await both(project, async (repository) => {
      const blame = await readBlame(repository, 'docs/b.txt', options);
      return {
        ...blame,
        commits: Object.values(blame.commits).sort((one, other) => one.date.localeCompare(other.date)),
      };
    });
    expect(commits.at(-1)?.subject).toBe('startLine' in options ? 'Side' : 'Main');
  }
});

test('status and the diffs of every kind of uncommitted work', async () => {
  const { project } = withHistory();
  const names = ['gone', 'touched', 'same-size', 'mode', 'removed', 'assumed', 'no-end', 'kept.log'];
  project.commit('More', {
    ...Object.fromEntries(names.map((name) => [name, `${name}\n`])),
    'crlf.txt': 'one\r\ntwo\r\n',
    '.gitattributes': 'crlf.txt text eol=crlf\n',
  });
  project.git('mv', 'docs/b.txt', 'moved.txt');
  project.git('rm', 'removed');
  project.git('update-index', '--assume-unchanged', 'assumed');
  project.write({ staged: 'one\n', intended: 'soon\n' }).git('add', 'staged');
  project.git('add', '--intent-to-add', 'intended');
  sandbox.folder('home').write({ '.config/git/ignore': '*.swp\n' });
  sandbox.repository('project/nested');
  project.write({
    gone: null,
    staged: 'one\ntwo\n',
    'same-size': 'SAME-SIZE\n',
    assumed: 'hidden\n',
    'no-end': 'no-end',
    'crlf.txt': 'one\r\ntwo\r\nthree\r\n',
    'new/a b.txt': Buffer.of(0xd3, 0xc3, 0x0a),
    '-dash': '',
    '.gitignore': '*.log\nout/*\n!out/keep\n',
    'src/.gitignore': 'build/\n!wanted.log\n',
    'a.log': '',
    'B.LOG': '',
    'out/keep': '',
    'out/drop': '',
    'src/build/x': '',
    'src/wanted.log': '',
    'a.swp': '',
  });
  utimesSync(project.path('touched'), 1, 1);
  chmodSync(project.path('mode'), 0o755);
  symlinkSync('touched', project.path('link'));

  const status = await both(project, readStatus);
  expect(status).toMatchObject({ branch: 'main', upstream: 'origin/main', ahead: 2, behind: 1 });
  // Where case is ignored, `*.log` covers `B.LOG` too.
  const [byCase, byMode] = [has('letterCase') ? 1 : 0, has('modes') ? 1 : 0];
  expect(status.files).toHaveLength(16 + byCase + byMode);
  for (const kind of ['staged', 'unstaged', 'uncommitted'] as const) {
    await both(project, async (repository) =>
      (await diffOf(repository, { kind })).filter(({ path }) => path !== 'nested'),
    );
  }
  for (const paths of [[], ['src'], ['out/drop'], ['new/a b.txt']]) {
    await both(project, (repository) => listWorkingFiles(repository, { paths }));
    await both(project, (repository) => listIndex(repository, { paths }));
  }
  expect(await both(project, listIgnoredFolders)).toEqual(['src/build']);
  expect(await both(project, (repository) => listIgnoredFiles(repository, {}))).toHaveLength(5 - byCase);
  await both(project, (repository) => listStagedDeletions(repository, status.head ?? ''));
  const file = { path: 'same-size', oldPath: 'same-size', status: 'modified' } as const;
  const isBinary = async (repository: Repository) =>
    (await readPatchWithin(repository, { kind: 'unstaged' }, file, { fileBytes: 5 })).binary;
  expect(await both(project, isBinary)).toBe(true);
});

test('no commit, a conflict, a submodule, a linked worktree, and shallow and borrowing clones', async () => {
  const unborn = sandbox.repository('unborn').write({ 'a.txt': 'a\n' });
  expect(await both(unborn, readStatus)).toMatchObject({
    branch: 'main',
    head: null,
    files: [{ path: 'a.txt' }],
  });

  const { project, origin } = withHistory();
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', origin.root, 'library');
  project.commit('Ours', { 'src.txt': 'ours\n' });
  project.git('worktree', 'add', '-b', 'theirs', '../linked', 'HEAD~1');
  const linked = sandbox.folder('linked');
  linked.commit('Theirs', { 'src.txt': 'theirs\n' });
  project.gitStops('merge', 'theirs');
  project.write({ 'library/src.txt': 'edited\n' });
  const { operation, files } = await both(project, async (repository) => {
    const status = await readStatus(repository);
    return { ...status, index: await listIndex(repository, {}) };
  });
  expect([operation, files]).toMatchObject(['merge', [{ submodule: true }, { unstaged: 'conflicted' }]]);

  const others = [
    linked.write({ 'src.txt': 'again\n' }),
    sandbox.folder('project/library'),
    sandbox.clone(origin, 'shallow', '--no-local', '--depth=2'),
    sandbox.clone(origin, 'borrowing', '--shared'),
  ];
  for (const other of others) {
    other.git('switch', '--detach');
    expect((await both(other, readStatus)).branch).toBeNull();
    await both(other, async (repository) => (await readFirstPage(repository, 'HEAD')).commits);
  }
});

test('what the library cannot read or do is refused by its cause, with how to install Git', async () => {
  const refusal = (cause: RegExp) => ({
    code: 'git_missing',
    message: expect.stringMatching(cause),
    hint: expect.stringContaining('Install Git 2.38'),
  });
  const sha256 = sandbox.repository('sha256', '--object-format=sha256');
  await expect(openWithoutGit(sha256.root)).rejects.toMatchObject(refusal(/SHA-256/));
  const reftable = sandbox.repository('reftable');
  reftable.git('config', 'extensions.refStorage', 'reftable');
  await expect(openWithoutGit(reftable.root)).rejects.toMatchObject(refusal(/reftable/));
  await expect(openWithoutGit(sandbox.home)).rejects.toMatchObject({ code: 'not_a_repository' });

  const project = sandbox.repository();
  project.commit('Start', { 'a.txt': 'a\n', 'src/b.txt': 'b\n' });
  const repository = await openWithoutGit(project.path('src'));
  await expect(findCommit(repository, 'HEAD@{1}')).rejects.toMatchObject(refusal(/HEAD@\{1\} is not/));
  await expect(withWriteLock(repository, async () => {})).rejects.toMatchObject(refusal(/not installed/));
  await expect(readOnlyFs.promises.writeFile()).rejects.toMatchObject({ code: 'EROFS' });
  for (const change of [
    ['update-index', '--index-version=4'],
    ['update-index', '--split-index'],
    ['sparse-checkout', 'set', '--cone', '--sparse-index', 'none'],
  ]) {
    project.write({ '.git/index': null }).git('reset');
    project.git(...change);
    await expect(readStatus(repository)).rejects.toMatchObject(refusal(/index is in a form/));
    expect((await readFirstPage(repository, null)).commits).toHaveLength(1);
  }
  project.write({ '.git/index': 'damaged'.repeat(9) });
  await expect(readStatus(repository)).rejects.toMatchObject(refusal(/^[^\n]*without Git: Invalid[^\n]*$/));
});

test("a merge's own deletions are listed, and a file that it edits or takes from one side is not an addition", async () => {
  const project = sandbox.repository();
  project.commit('Start', { 'kept.txt': 'one', 'gone.txt': 'two' });
  project.git('switch', '-c', 'side');
  project.commit('Side', { 'side.txt': 'three' });
  project.git('switch', '-');
  project.commit('Main', { 'main.txt': 'four' });
  project.git('merge', '--no-commit', 'side');
  project.git('rm', 'gone.txt');
  project.commit('Merge', { 'kept.txt': 'edited', 'side.txt': 'edited' });
  const to = project.git('rev-parse', 'HEAD');
  expect(await listDeletions(await locateRepository(project.root), [to], [])).toMatchObject([
    { comparison: { to }, paths: ['gone.txt'], adds: false },
  ]);
});

test("without Git, a repository is read though its folder's name has a backslash, quotes and a line break", async () => {
  needs('names');
  const project = sandbox.repository('a\\b "c"\n项目 ');
  const head = project.commit('first', { 'src/a.txt': 'a\n' });
  project.git('gc', '--quiet');
  project.write({ 'src/a.txt': 'changed\n' });
  const repository = await openWithoutGit(project.path('src'));
  expect(repository).toMatchObject({ root: project.root, withoutGit: expect.anything() });
  expect(await readStatus(repository)).toMatchObject({ head, files: [{ path: 'src/a.txt' }] });
  expect(await listRefs(repository)).toMatchObject([{ fullName: 'refs/heads/main', commit: head }]);
});
