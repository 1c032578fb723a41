import { randomBytes } from 'node:crypto';
import { closeSync, openSync, readdirSync, statSync, symlinkSync, writeSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { sandbox } from '../../testing/isolate';
import {
  diverge,
  makeDirty,
  pruneEverything,
  run,
  runUntilPause,
  stateOf,
  undoLast,
} from '../../testing/plans';
import type { TestRepository } from '../../testing/sandbox';
import { commitStaged, stage, unstage } from '../changes/actions';
import { parseRemoteUrl } from '../git/remotes/remote-url';
import { writeGit } from '../git/run';
import { resumePlan } from '../plans/resume';
import { renameBranch, trackBranch } from '../refs/branches';
import { createStash } from '../refs/create-stash';
import { addRemote, editRemote, removeRemote } from '../refs/remotes';
import { applyStash } from '../refs/stashes';
import { createTag, deleteTag } from '../refs/tags';
import { english, inEnglish, msg } from '../schemas/message';
import { writeSetting } from '../settings/settings';
import { openRepository } from '../settings/trust';
import { query } from './database';
import { dayMs } from './retention';
import { listSnapshotFiles, restoreSnapshotFile } from './snapshot-files';
import { forgetEntry } from './space';
import { readJournal } from './timeline';
import { transact } from './transact';
import { undo } from './undo';
import { previewUndo } from './undo-preview';

afterEach(() => vi.useRealTimers());

async function discard(project: TestRepository, path: string, content: string) {
  return run(project.write({ [path]: content }), { kind: 'discard', paths: [path] });
}

test('actions are undone and redone one by one, across gc, and going back is undone as one', async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  makeDirty(project);
  const states = [stateOf(project)];
  for (const act of [
    () => createStash(repository, { untracked: true, message: '' }),
    () => applyStash(repository, project.git('rev-parse', 'stash'), true),
    () => stage(repository, { paths: ['notes.txt'] }),
    () => unstage(repository, { paths: ['added.txt'] }),
    () => commitStaged(repository, { message: 'amended', amend: project.git('rev-parse', 'HEAD') }),
    () => createTag(repository, { name: 'v1', rev: 'HEAD', message: 'v1' }),
    () => deleteTag(repository, 'v1'),
    () => renameBranch(repository, 'feature', 'feature/renamed'),
  ]) {
    await act();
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

test('an action that fails half-way is put back, and leaves no entry', async () => {
  const { project } = diverge(sandbox.repository());
  const [repository, before] = [await openRepository(project.root), stateOf(project)];
  const intent = { summary: msg`Delete`, commands: ['branch'], refs: new Map([['refs/heads/main', null]]) };
  await expect(
    transact(repository, intent, (lock) => writeGit(lock, ['branch', '-D', 'main', 'missing'])),
  ).rejects.toThrow('missing');
  expect([stateOf(project), (await readJournal(repository)).entries]).toEqual([before, []]);
});

test('remotes are added, renamed and removed as entries, with their branches and settings', async () => {
  const project = sandbox.clone(diverge(sandbox.repository('origin')).project, 'project');
  const repository = await openRepository(project.root);
  project.git('config', '--add', 'remote.origin.fetch', '+refs/pull/*/head:refs/remotes/origin/pr/*');
  project.git('config', 'remote.pushDefault', 'origin');
  const read = () => [
    project.git('for-each-ref', '--format=%(refname) %(objectname) %(symref)'),
    project.git('config', '--local', '--list').split('\n').sort(),
  ];
  const states = [];
  for (const act of [
    () => addRemote(repository, 'fork', parseRemoteUrl('/elsewhere')),
    () => editRemote(repository, 'origin', 'upstream', parseRemoteUrl('/moved')),
    () => trackBranch(repository, 'feature', 'upstream/main'),
    () => removeRemote(repository, 'upstream'),
  ]) {
    states.push(read());
    await act();
  }
  pruneEverything(project);
  for (const state of states.reverse()) {
    await undoLast(project);
    expect(read()).toEqual(state);
  }
  project.git('fsck', '--full');
});

test('nothing of ours is under a ref, and undo outlives what a terminal then drops as well', async () => {
  const { project } = diverge(sandbox.repository());
  const secret = project.commit('by mistake', { '.env': 'KEY=hunter2' });
  const before = stateOf(project);
  await run(project, { kind: 'reset', mode: 'hard', target: 'HEAD~' });
  const mirror = sandbox.repository('mirror', '--bare');
  project.git('push', '--mirror', mirror.root);
  mirror.gitStops('cat-file', '-e', secret);
  expect(project.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/feature\nrefs/heads/main');

  project.git('reset', '--hard', 'HEAD~2');
  pruneEverything(project);
  project.gitStops('cat-file', '-e', secret);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
  project.git('fsck', '--full');
});

test('undo does not move a branch that another worktree is rebasing', async () => {
  const { project } = diverge(sandbox.repository(), { conflict: true });
  await run(project.write({ 'notes.txt': 'mine' }), {
    kind: 'commit',
    commits: [{ message: 'third', paths: ['.'] }],
  });
  project.git('switch', '--detach');
  const linked = sandbox.folder('linked');
  project.git('worktree', 'add', '--quiet', linked.root, 'feature');
  linked.gitStops('rebase', 'main');
  await expect(undoLast(project)).rejects.toThrow(`feature is checked out in ${linked.root}`);
  linked.git('rebase', '--skip');
});

test('a plan that is paused in a worktree ends when that is removed, and offers its work', async () => {
  const { project } = diverge(sandbox.repository(), { conflict: true });
  project.git('switch', '--detach');
  const linked = sandbox.folder('linked');
  project.git('worktree', 'add', '--quiet', linked.root, 'feature');
  const plan = await runUntilPause(linked.write({ 'notes.txt': 'only copy' }), {
    kind: 'rebase',
    onto: 'main',
  });
  const repository = await openRepository(project.root);
  await expect(resumePlan(repository, plan.id, 'abort')).rejects.toThrow(`is paused in ${linked.root}`);
  project.git('worktree', 'remove', '--force', linked.root);

  const ended = await resumePlan(repository, plan.id, 'abort');
  expect(inEnglish(ended)).toMatchObject({
    state: 'failed',
    failure: { hint: expect.stringContaining(plan.entry) },
  });
  await restoreSnapshotFile(repository, plan.id, 'notes.txt');
  expect(project.read('notes.txt')).toBe('only copy');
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
  expect(readdirSync(project.path('.git/gitmanager/kept'))).toEqual([]);
  expect(project.read('.git/gitmanager/journal.sqlite')).not.toContain('secret.txt');
});

test('old entries go by age, and by size only once their work is back', async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  const discards = async () =>
    (await readJournal(repository)).entries
      .filter(({ kind }) => kind === 'plan')
      .map(({ summary }) => english(summary).at(-1));
  writeSetting(repository, 'journal.maxSizeMb', 1);
  await discard(project, 'a', 'a');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 91 * dayMs });
  const { entry } = await discard(project, 'b', 'b'.repeat(700_000));
  expect(await discards()).toEqual(['b']);
  await discard(project, 'c', 'c'.repeat(1_500_000));
  await discard(project, 'd', 'd');
  expect(await discards()).toEqual(['d', 'c', 'b']);
  await undo(repository, { kind: 'undo', entry });
  await discard(project, 'e', 'e');
  expect([await discards(), project.read('b').length]).toEqual([['e', 'd', 'c'], 700_000]);
});

test('a large file is moved into the journal, and comes back however it was taken away', async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  writeSetting(repository, 'journal.maxFileMb', 1);
  const stored = () =>
    readdirSync(project.path('.git/gitmanager/kept'))
      .map((name) => statSync(project.path(`.git/gitmanager/kept/${name}`)))
      .filter(({ size }) => size > 2 ** 20);
  project.write({ 'notes.txt': randomBytes(2 ** 21) }).git('add', 'notes.txt');
  const before = stateOf(project);
  await run(project, { kind: 'rebase', onto: 'main' });
  expect(stored()).toEqual([]);

  const { ino } = statSync(project.path('notes.txt'));
  await run(project, { kind: 'discard', paths: ['notes.txt'] });
  expect(stored()).toMatchObject([{ ino, nlink: 1 }]);
  pruneEverything(project);
  await undoLast(project);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('a moved file comes back as it was, although a program went on writing to it', async () => {
  const { project } = diverge(sandbox.repository());
  writeSetting(await openRepository(project.root), 'journal.maxFileMb', 1);
  const before = stateOf(project.write({ 'app.log': randomBytes(2 ** 21) }));
  const log = openSync(project.path('app.log'), 'a');
  await run(project, { kind: 'discard', paths: ['app.log'] });
  writeSync(log, 'more');
  closeSync(log);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test.each([
  [
    'is not a database',
    (project) => project.write({ '.git/gitmanager/journal.sqlite': 'garbage'.repeat(100) }),
  ],
  [
    'has a trigger',
    (_, repository) =>
      query(repository, 'CREATE TRIGGER t AFTER INSERT ON entries BEGIN DELETE FROM retained; END'),
  ],
])('a journal that %s is set aside, and what it kept stays', async (_, damage) => {
  const { project } = diverge(sandbox.repository());
  const blob = project.write({ gone: 'only copy' }).git('hash-object', 'gone');
  await run(project, { kind: 'discard', paths: ['gone'] });
  await setImmediate();
  damage(project, await openRepository(project.root));
  await setImmediate();
  await expect(discard(project, 'next', 'next')).rejects.toThrow('has been set aside');
  await discard(project, 'next', 'next');
  expect(project.read(`.git/gitmanager/kept/${blob}`)).toBe('only copy');
});

test.each(['../escaped', '.git/hooks/post-checkout', '.GIT/hooks/post-checkout'])(
  'a stored snapshot cannot write to %s',
  async (path) => {
    const { project } = diverge(sandbox.repository());
    await discard(project, 'innocent', 'payload');
    query(
      await openRepository(project.root),
      "UPDATE records SET change = replace(change, 'innocent', ?)",
      path,
    );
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
  const after = stateOf(project.write({ [`.git/gitmanager/kept/${blob}`]: 'tampered' }));
  await expect(undoLast(project)).rejects.toThrow('notes.txt is missing or damaged');
  expect(stateOf(project)).toEqual(after);
});
