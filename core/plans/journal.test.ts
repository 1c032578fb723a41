import { readdirSync, symlinkSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { diverge, makeDirty, pruneEverything, run, stateOf, undoLast } from '../../testing/plans';
import type { TestRepository } from '../../testing/sandbox';
import { writeGit } from '../git/run';
import { recordAction } from '../journal/record-action';
import { dayMs, forgetEntry, journalSpace } from '../journal/retention';
import { listSnapshotFiles, restoreSnapshotFile } from '../journal/snapshot-files';
import { readJournal } from '../journal/timeline';
import { previewUndo, undo } from '../journal/undo';
import { msg } from '../schemas/message';
import { writeSetting } from '../settings/settings';
import { openRepository } from '../settings/trust';

afterEach(() => vi.useRealTimers());

async function act(project: TestRepository, args: string[], paths: string[] = []) {
  await recordAction(await openRepository(project.root), { summary: msg`${args.join(' ')}`, paths }, (lock) =>
    writeGit(lock, args),
  );
}

async function discard(project: TestRepository, path: string, content: string) {
  return run(project.write({ [path]: content }), { kind: 'discard', paths: [path] });
}

test('actions are undone and redone one by one, across gc, and going back is undone as one', async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  makeDirty(project);
  const work = ['notes.txt', 'added.txt', 'untracked.txt'];
  const states = [stateOf(project)];
  for (const command of [
    'stash -u',
    'stash pop',
    'commit --amend -m amended',
    'tag -a v1 -m v1',
    'tag -d v1',
    'branch -m feature/renamed',
  ]) {
    await act(project, command.split(' '), command.startsWith('stash') ? work : []);
    states.push(stateOf(project));
  }
  const first = (await readJournal(repository)).entries.at(-1)?.id;
  pruneEverything(project);

  for (const state of states.slice(0, -1).reverse()) {
    await undoLast(project);
    expect(stateOf(project)).toEqual(state);
  }
  await expect(undoLast(project)).rejects.toThrow('nothing to undo');
  pruneEverything(project);
  for (const state of states.slice(1)) {
    await undo(repository, { kind: 'redo' });
    expect(stateOf(project)).toEqual(state);
  }
  await undo(repository, { kind: 'go-back', entry: first });
  expect(stateOf(project)).toEqual(states[0]);
  await undo(repository, { kind: 'redo' });
  expect(stateOf(project)).toEqual(states.at(-1));
});

test('an action that fails is journalled if it changed something, and not otherwise', async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  await expect(act(project, ['tag', '-d', 'missing'])).rejects.toThrow();
  expect((await readJournal(repository)).entries).toEqual([]);
  await expect(act(project, ['branch', '-D', 'main', 'missing'])).rejects.toThrow();
  await undoLast(project);
  expect(project.git('branch', '--list', 'main')).toContain('main');
});

test('undo names the commits made since, and returns to the branch that it ran on', async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  const before = stateOf(project.write({ 'notes.txt': 'lost in the reset' }));
  await run(project, { kind: 'reset', mode: 'hard', target: 'HEAD~' });
  const newer = project.commit('newer', { newer: 'newer' });
  project.git('switch', '--quiet', 'main');
  const since = stateOf(project);

  const preview = await previewUndo(repository, { kind: 'undo' });
  expect(preview.newerCommits.map(({ id }) => id)).toEqual([newer]);
  await undo(repository, { kind: 'undo', version: preview.version });
  expect(stateOf(project)).toEqual(before);
  pruneEverything(project);
  await undo(repository, { kind: 'redo' });
  expect(stateOf(project)).toEqual(since);
});

test('an undo is stale if it would overwrite work that its preview did not show', async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  await discard(project, 'notes.txt', 'discarded');
  const { version } = await previewUndo(repository, { kind: 'undo' });
  project.write({ 'notes.txt': 'newer' });
  await expect(undo(repository, { kind: 'undo', version })).rejects.toMatchObject({ code: 'stale' });
});

test("one file is taken out of a removed worktree's snapshot, and forgetting the entry removes every trace", async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  const linked = sandbox.folder('linked');
  project.git('worktree', 'add', '--quiet', linked.root, 'main');
  const entry = (await discard(linked, 'secret.txt', 'hunter2')).entry ?? '';
  project.git('worktree', 'remove', linked.root);

  expect(await listSnapshotFiles(repository, entry)).toEqual([{ path: 'secret.txt', bytes: 7, kept: true }]);
  await expect(undo(repository, { kind: 'undo', entry })).rejects.toThrow('cannot be undone from here');
  await restoreSnapshotFile(repository, entry, 'secret.txt');
  expect(project.read('secret.txt')).toBe('hunter2');

  for (const { id } of (await readJournal(repository)).entries) await forgetEntry(repository, id);
  expect([journalSpace(repository).usedBytes, project.git('for-each-ref', 'refs/gitmanager')]).toEqual([
    0,
    '',
  ]);
});

test('old entries go, by age and by size, and the newest stays', async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  const summaries = async () => (await readJournal(repository)).entries.map(({ summary }) => summary.at(-1));
  writeSetting(repository, 'journal.maxSizeMb', 1);
  await discard(project, 'a', 'a');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 91 * dayMs });
  await discard(project, 'b', 'b'.repeat(700_000));
  expect(await summaries()).toEqual(['b']);
  await discard(project, 'c', 'c'.repeat(1_500_000));
  expect(await summaries()).toEqual(['c']);
  await undoLast(project);
  expect(project.read('c')).toHaveLength(1_500_000);
});

test('a file too large to keep is named on the card, unless it is only carried', async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  writeSetting(repository, 'journal.maxFileMb', 1);
  project.write({ 'notes.txt': 'x'.repeat(2 ** 20 + 1) });
  expect((await run(project, { kind: 'rebase', onto: 'main' })).preview.filesTooLarge).toEqual([]);
  const { preview } = await run(project, { kind: 'discard', paths: ['notes.txt'] });
  expect(preview.filesTooLarge).toEqual([{ path: 'notes.txt', bytes: 2 ** 20 + 1 }]);
  expect((await previewUndo(repository, { kind: 'undo' })).notKept).toEqual(['notes.txt']);
});

test.each(['../escaped', '.git/hooks/post-checkout', '.GIT/hooks/post-checkout'])(
  'a stored snapshot cannot write to %s',
  async (path) => {
    const { project } = diverge(sandbox.repository());
    const file = `.git/gitmanager/content/${(await discard(project, 'innocent', 'payload')).entry}.change.json`;
    project.write({ [file]: project.read(file).replaceAll('innocent', path) });
    await expect(undoLast(project)).rejects.toThrow('missing or damaged');
    expect(project.has(path)).toBe(false);
  },
);

test('undo replaces a link that has taken the place of a folder, and writes nothing through it', async () => {
  const { project } = diverge(sandbox.repository());
  const outside = sandbox.folder('outside');
  await discard(project, 'folder/file', 'mine');
  symlinkSync(outside.root, project.path('folder'));
  expect((await previewUndo(await openRepository(project.root), { kind: 'undo' })).overwrites).toEqual([
    'folder',
  ]);
  await undoLast(project);
  expect([project.read('folder/file'), readdirSync(outside.root)]).toEqual(['mine', []]);
});

test('a damaged copy stops an undo before it changes anything', async () => {
  const { project } = diverge(sandbox.repository());
  const blob = project.write({ 'notes.txt': 'mine' }).git('hash-object', 'notes.txt');
  await run(project, { kind: 'reset', mode: 'hard', target: 'HEAD~' });
  const after = stateOf(project.write({ [`.git/gitmanager/content/${blob}`]: 'tampered' }));
  await expect(undoLast(project)).rejects.toThrow('notes.txt is missing or damaged');
  expect(stateOf(project)).toEqual(after);
});
