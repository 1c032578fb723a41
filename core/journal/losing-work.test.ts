import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { twentyLines } from '../../testing/lines';
import { has } from '../../testing/needs';
import {
  approve,
  diverge,
  filesOf,
  makeDirty,
  propose,
  pruneEverything,
  run,
  stateOf,
  tryToRun,
  undoLast,
} from '../../testing/plans';
import { commitStaged } from '../changes/actions';
import { getPlan } from '../plans/queue';
import type { Operation } from '../schemas/operation';
import { openRepository } from '../settings/trust';
import { undo } from './undo';
import { previewUndo } from './undo-preview';

const hardReset = (target: string): Operation => ({ kind: 'reset', mode: 'hard', target });

test('discarding a file named *.json leaves foo.json', async () => {
  const project = sandbox.repository();
  project.commit('base');
  project.write({ '*.json': 'star', 'foo.json': 'foo' });
  await run(project, { kind: 'discard', paths: ['*.json'] });
  expect(Object.keys(filesOf(project))).toEqual(['foo.json']);
});

test('with no commit yet, discarding everything can be undone', async () => {
  const project = sandbox
    .repository()
    .write({ 'a.txt': 'a', 'deep/er/b.txt': 'b', 'staged.txt': 's', ['__proto__']: 'p' });
  project.git('add', 'staged.txt');
  const before = stateOf(project);
  await run(project, { kind: 'discard', paths: ['.'] });
  expect(readdirSync(project.root)).toEqual(['.git']);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test.each<Operation>([{ kind: 'switch', branch: 'old' }, hardReset('old')])(
  '$kind names an ignored file that it overwrites, and undo restores it',
  async (operation) => {
    const project = sandbox.repository();
    project.commit('tracked', { cfg: 'committed\n' });
    project.git('branch', 'old');
    project.commit('ignored', { cfg: null, '.gitignore': 'cfg\n' });
    const before = stateOf(project.write({ cfg: 'my secret\n' }));
    const plan = await run(project, operation);
    expect(plan.preview.filesAtRisk).toEqual(['cfg']);
    expect(project.read('cfg')).toBe('committed\n');
    await undoLast(project);
    expect(stateOf(project)).toEqual(before);
  },
);

test.each<Operation>([hardReset('HEAD~'), { kind: 'revert', commits: ['HEAD'] }])(
  'mixed line ends under text=auto survive $kind and undo, committed or not',
  async (operation) => {
    const project = sandbox.repository();
    project.commit('base', { '.gitattributes': '* text=auto\n', clean: 'one\n', dirty: 'one\n' });
    project.commit('mixed', { clean: 'one\r\ntwo\nthree\r\n' });
    const before = stateOf(project.write({ dirty: 'a\r\nb\nc\r\n' }));
    await run(project, operation);
    await undoLast(project);
    expect(stateOf(project)).toEqual(before);
  },
);

test('both versions of a partly staged file return after a hard reset and gc', async () => {
  const { project } = diverge(sandbox.repository());
  makeDirty(project);
  const before = stateOf(project);
  await run(project, hardReset('HEAD~2'));
  pruneEverything(project);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
  expect(project.git('show', ':notes.txt')).toBe('staged');
  project.git('fsck', '--full');
});

test('an edit hidden by --assume-unchanged is in the snapshot', async () => {
  const { project } = diverge(sandbox.repository());
  project.git('update-index', '--assume-unchanged', 'shared.txt', 'notes.txt');
  const before = stateOf(project.write({ 'shared.txt': 'hidden\n', 'notes.txt': 'hidden too\n' }));
  const plan = await run(project, hardReset('HEAD~'));
  expect(plan.preview.filesAtRisk).toEqual(['notes.txt', 'shared.txt']);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('work is staged and unstaged after a rebase as it was before', async () => {
  const { project, main } = diverge(sandbox.repository());
  makeDirty(project);
  project.write({ 'shared.txt': twentyLines({ 10: 'feature', 15: 'staged' }) }).git('add', 'shared.txt');
  project.write({ 'shared.txt': twentyLines({ 10: 'feature', 15: 'staged', 20: 'unstaged' }) });
  const [status, before] = [project.git('status', '--short'), stateOf(project)];

  const plan = await run(project, { kind: 'rebase', onto: 'main' });

  expect(plan).toMatchObject({ state: 'done', preview: { carryConflicts: [] } });
  expect(project.git('rev-parse', 'HEAD~2')).toBe(main);
  expect(project.git('status', '--short')).toBe(status);
  expect(project.read('notes.txt')).toBe('staged\nthen edited\r\n');
  expect(`${project.git('show', ':shared.txt')}\n`).toBe(
    twentyLines({ 1: 'main', 10: 'feature', 15: 'staged' }),
  );
  expect(project.read('shared.txt')).toBe(
    twentyLines({ 1: 'main', 10: 'feature', 15: 'staged', 20: 'unstaged' }),
  );
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test("a dropped stash's untracked file is not published by a mirror push, and still comes back", async () => {
  const project = sandbox.repository();
  project.commit('base', { a: 'a' });
  project.write({ secret: 'hunter2' }).git('stash', '--include-untracked');
  const blob = project.git('rev-parse', 'stash^3:secret');
  project.write({ a: 'newer' }).git('stash');
  const before = stateOf(project);
  await run(project, { kind: 'drop-stash', stash: 'stash@{1}' });

  const mirror = sandbox.repository('mirror', '--bare');
  project.git('push', '--mirror', mirror.root);
  mirror.gitStops('cat-file', '-e', blob);
  pruneEverything(project);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
  expect(project.git('show', 'stash@{1}^3:secret')).toBe('hunter2');
});

test('undoing the root commit keeps the files', async () => {
  const project = sandbox.repository().write({ a: 'a' });
  project.git('add', 'a');
  const before = stateOf(project);
  await commitStaged(await openRepository(project.root), { message: 'root' });
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('undo leaves a new file, says what newer work it overwrites, and can be undone', async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  await run(project, hardReset('HEAD~2'));
  const newer = stateOf(
    project.write({ 'new.txt': 'new', 'shared.txt': 'edited since', 'first.txt': 'in the way' }),
  );

  expect((await previewUndo(repository, { kind: 'undo' })).overwrites).toEqual(['first.txt', 'shared.txt']);
  const entry = await undoLast(project);
  expect(project.git('status', '--short')).toBe('?? new.txt');
  await undo(repository, { kind: 'undo', entry: entry.id });
  expect(stateOf(project)).toEqual(newer);
});

test('a plan does not run if its snapshot cannot be written', async () => {
  const { project } = diverge(sandbox.repository());
  makeDirty(project);
  const plan = await propose(project, hardReset('HEAD~'));
  const before = stateOf(project.write({ '.git/gitmanager/kept': 'not a folder' }));
  await expect(approve(project, plan)).rejects.toMatchObject({ code: 'storage_failed' });
  expect(stateOf(project)).toEqual(before);
});

test.each(['commit', 'edit'])('a plan is stale after a terminal %s, and does not run', async (change) => {
  const { project } = diverge(sandbox.repository());
  const plan = await propose(project.write({ 'shared.txt': 'one' }), hardReset('HEAD~'));
  if (change === 'commit') project.commit('later');
  else project.write({ 'shared.txt': 'two' });
  const before = stateOf(project);
  expect((await getPlan(await openRepository(project.root), plan.id)).state).toBe('stale');
  await expect(approve(project, plan)).rejects.toMatchObject({ code: 'stale' });
  expect(stateOf(project)).toEqual(before);
});

test.each([
  { fetches: true, code: 'stale' },
  { fetches: false, code: 'push_rejected' },
])(
  "a forced push spares another clone's commit (fetch before approval: $fetches)",
  async ({ fetches, code }) => {
    const remote = sandbox.repository('remote', '--bare');
    const ours = sandbox.clone(remote, 'ours');
    const shown = ours.commit('base', { a: 'a' });
    ours.git('push', '--quiet', 'origin', 'main');
    const theirs = sandbox.clone(remote, 'theirs');
    const other = theirs.commit('theirs', { b: 'b' });
    theirs.git('push', '--quiet');
    ours.git('commit', '--amend', '--message=amended');

    const plan = await propose(ours, { kind: 'push', force: true });
    expect(plan.commands[0]).toContain(`--force-with-lease=refs/heads/main:${shown}`);
    if (fetches) ours.git('fetch');
    await expect(approve(ours, plan)).rejects.toMatchObject({ code });
    expect(remote.git('rev-parse', 'main')).toBe(other);
  },
);

test('20,000 changed files are discarded and come back', { timeout: 600_000 }, async () => {
  const project = sandbox.repository();
  const paths = Array.from(
    { length: 20_000 },
    (_, index) => `folder-${index % 100}/a-long-file-name-${index}.txt`,
  );
  project.commit('base', Object.fromEntries(paths.map((path) => [path, 'committed'])));
  for (const [index, path] of paths.entries()) writeFileSync(project.path(path), `edit ${index % 500}`);
  await run(project, { kind: 'discard', paths });
  expect(project.git('status', '--short')).toBe('');
  await undoLast(project);
  expect(paths.filter((path, index) => project.read(path) !== `edit ${index % 500}`)).toEqual([]);
});

test.each<Operation>([
  hardReset('HEAD~'),
  hardReset('HEAD~2'),
  { kind: 'switch', branch: 'HEAD~', detach: true },
  { kind: 'discard', paths: ['sub'] },
])('a dirty submodule is untouched by %j', async (operation) => {
  const library = sandbox.repository('library');
  library.commit('one', { file: 'one' });
  const project = sandbox.repository();
  project.commit('base', { a: 'a' });
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'sub');
  project.git('config', 'submodule.recurse', 'true');
  project.commit('add');
  project.write({ 'sub/file': 'two' }).git('-C', 'sub', 'commit', '--all', '--message=two');
  project.commit('bump');
  const before = stateOf(project.write({ 'sub/file': 'dirty', 'sub/new': 'untracked' }));
  await tryToRun(project, operation);
  expect([project.read('sub/file'), project.read('sub/new')]).toEqual(['dirty', 'untracked']);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('empty folders that a file replaced come back', async () => {
  const project = sandbox.repository();
  project.commit('file', { place: 'a file' });
  project.commit('gone', { place: null });
  mkdirSync(project.path('place/empty'), { recursive: true });
  await run(project, hardReset('HEAD~'));
  expect(project.read('place')).toBe('a file');
  await undoLast(project);
  expect(readdirSync(project.path('place'))).toEqual(['empty']);
});

test('undo keeps a new file at a path that the plan left empty, in a folder that it filled', async () => {
  const project = sandbox.repository();
  project.commit('one', { 'folder/a': 'a' });
  project.commit('two', { 'folder/b': 'b' });
  project.write({ 'folder/a': null, 'folder/b': null });
  await run(project, hardReset('HEAD~'));
  project.write({ 'folder/b': 'new' });
  await undoLast(project);
  expect(readdirSync(project.path('folder'))).toEqual(['b']);
  expect(project.read('folder/b')).toBe('new');
});

test('a file that would replace a nested repository is refused', async () => {
  const project = sandbox.repository();
  project.commit('file', { sub: 'a file' });
  project.commit('gone', { sub: null });
  sandbox.repository('project/sub').commit('precious');
  await expect(propose(project, hardReset('HEAD~'))).rejects.toThrow('its contents are at risk');
});

test.runIf(process.platform === 'linux')(
  'a name that is not UTF-8 refuses the plan that would lose it, and no other',
  async () => {
    const { project } = diverge(sandbox.repository());
    const name = Buffer.concat([Buffer.from(project.path('caf')), Buffer.from([0xe9])]);
    writeFileSync(name, 'committed');
    project.commit('latin-1');
    writeFileSync(name, 'edited');
    for (const operation of [
      hardReset('HEAD'),
      { kind: 'discard', paths: ['.'] },
      { kind: 'rebase', onto: 'main' },
    ] as Operation[]) {
      await expect(propose(project, operation)).rejects.toThrow('not valid UTF-8');
    }
    expect((await run(project, { kind: 'delete-branch', branch: 'main' })).state).toBe('done');
  },
);

/** macOS and Windows have a disk that ignores case. On Linux, point `TMPDIR` at one. */
test.skipIf(has('letterCase')).each<Operation>([hardReset('HEAD~'), { kind: 'revert', commits: ['HEAD'] }])(
  'names that differ only in case come back after a $kind',
  async (operation) => {
    const project = sandbox.repository();
    project.commit('one', { 'c.txt': 'c\n', 'dir/f': 'f\n', 'z.txt': 'z\n' });
    for (const [from, to] of [
      ['c.txt', 'C.txt'],
      ['dir', 'Dir'],
    ]) {
      project.git('mv', from, 'between');
      project.git('mv', 'between', to);
    }
    project.commit('two');
    const before = stateOf(project.write({ 'C.txt': 'c\nmine\n', 'Dir/f': 'f\nmine\n', 'z.txt': 'mine\n' }));
    await run(project, operation);
    expect((await previewUndo(await openRepository(project.root), { kind: 'undo' })).overwrites).toEqual([]);
    await undoLast(project);
    expect(stateOf(project)).toEqual(before);
  },
);
