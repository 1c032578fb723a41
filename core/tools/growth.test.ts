import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listGitStarts } from '../../testing/git-starts';
import { sandbox } from '../../testing/isolate';
import { propose, run, undoLast } from '../../testing/plans';
import { pagesOf, pathsOf, tool } from '../../testing/tools';
import { planFiles } from '../plans/stored-plan';
import { openRepository } from '../settings/trust';

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `file-${1000 + index}.txt`);
const filled = (paths: string[], text: string) =>
  Object.fromEntries(paths.map((path) => [path, `${path} ${text}\n`]));

test('a page of a diff takes one Git for its patches, and a plan gives its files in counted pages', async () => {
  const project = sandbox.repository();
  const paths = numbered(520);
  project.commit('Add', filled(paths, 'before'));
  project.write(filled(paths, 'after'));
  const starts = await listGitStarts(async () => {
    const { files, totalFiles } = await tool(project, 'get_diff');
    expect([pathsOf(files), totalFiles]).toEqual([paths.slice(0, 50), 520]);
    expect(files[49].hunks[0].text).toContain(`-${paths[49]} before\n+${paths[49]} after\n`);
  });
  expect(starts.filter((args) => args.includes('--patch'))).toEqual([expect.not.stringContaining(paths[50])]);

  const plan = await tool(project, 'propose_plan', { operation: { kind: 'discard', paths } });
  expect(plan).toMatchObject({
    totalFiles: { filesAtRisk: 520, paths: 520, carriedFiles: 0 },
    nextSkip: 500,
  });
  const pages = await pagesOf(project, 'get_plan', { id: plan.id });
  expect(pages.map(({ preview }) => preview.filesAtRisk)).toEqual([paths.slice(0, 500), paths.slice(500)]);
  expect(pages.flatMap(({ operation }) => operation.paths)).toEqual(paths);
});

test('a folder is listed if any file deep in it is on disk and may be seen', async () => {
  const project = sandbox.repository();
  project.commit('Add', filled(['a/1/gone', 'a/2/here', 'b/1/gone', 'c/1/.env'], 'text'));
  project.write({ 'a/1': null, 'b/1/gone': null });
  expect((await tool(project, 'list_files', { depth: 1 })).entries).toEqual([
    { path: 'a', type: 'directory' },
  ]);
});

test('a page of plans rehearses only the plans on it', async () => {
  const project = sandbox.repository();
  project.commit('Add', { 'a.txt': 'a\n' });
  project.write({ 'a.txt': 'b\n' });
  const repository = await openRepository(project.root);
  const stored = planFiles.read(
    repository,
    (await propose(project, { kind: 'discard', paths: ['a.txt'] })).id,
  );
  const startsForOne = await listGitStarts(() => tool(project, 'list_plans'));
  for (let id = 1e9; id < 1e9 + 60; id++)
    await planFiles.write(repository, `${id}`, { ...stored, id: `${id}` });
  const starts = await listGitStarts(async () => {
    expect(await tool(project, 'list_plans', { skip: 60 })).toMatchObject({ plans: [{ state: 'pending' }] });
  });
  expect(starts.length).toBeLessThanOrEqual(startsForOne.length);
});

test('undoing the drop of an old stash does not store the newer ones again', async () => {
  const project = sandbox.repository();
  project.commit('Add', { 'a.txt': 'a\n' });
  for (const name of ['oldest', '第二', 'third', 'newest'])
    project.write({ 'a.txt': name }).git('stash', 'push', `--message=${name}`);
  const before = project.read('.git/logs/refs/stash');
  await run(project, { kind: 'drop-stash', stash: 2 });
  const starts = await listGitStarts(() => undoLast(project));
  expect(project.read('.git/logs/refs/stash')).toBe(before);
  expect(starts.filter((args) => /^(?:stash|update-ref)/.test(args))).toEqual([]);
  project.git('stash', 'drop');
  expect(project.git('log', '-1', '--format=%s', 'refs/stash')).toBe('On main: third');
});

test('a partial clone fetches a commit’s files in one request, and names them when it cannot', async () => {
  const origin = sandbox.repository();
  const paths = numbered(8);
  for (const text of ['first', 'second', 'third']) origin.commit(text, filled(paths, text));
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const project = sandbox.clone(origin, 'partial', '--filter=blob:none', '--no-local');

  renameSync(origin.root, `${origin.root}-away`);
  expect(await tool(project, 'get_diff', { rev: 'HEAD~' })).toMatchObject({
    files: [],
    withheld: paths.map((path) => ({ path, reason: 'unavailable' })),
  });
  const { error } = await tool(project, 'read_file', { path: paths[0], rev: 'HEAD~' });
  expect(error.message).toMatch(/partial clone lacks|does not hold the content/);

  renameSync(`${origin.root}-away`, origin.root);
  const read = async () =>
    expect(pathsOf((await tool(project, 'get_diff', { rev: 'HEAD~' })).files)).toEqual(paths);
  const starts = await listGitStarts(read, { withChildren: true });
  expect(starts.filter((args) => args.includes(' fetch '))).toHaveLength(1);
});
