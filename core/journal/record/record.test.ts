import { randomBytes } from 'node:crypto';
import { chmodSync, readdirSync, statSync, truncateSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { runInShell } from '../../../testing/destructive-commands';
import { listGitStarts } from '../../../testing/git-starts';
import { sandbox } from '../../../testing/isolate';
import { twentyLines } from '../../../testing/lines';
import { has, needs } from '../../../testing/needs';
import {
  diverge,
  makeDirty,
  propose,
  pruneEverything,
  run,
  runUntilPause,
  stateOf,
  undoLast,
} from '../../../testing/plans';
import type { TestRepository } from '../../../testing/sandbox';
import { refusalOf, tool } from '../../../testing/tools';
import { stage } from '../../changes/actions';
import { resumePlan } from '../../plans/resume';
import { english } from '../../schemas/message';
import { writeSetting } from '../../settings/settings';
import { openRepository } from '../../settings/trust';
import { query } from '../database';
import { readSnapshotFile } from '../snapshot-files';
import { forgetEntry, journalSpace } from '../space';
import { readJournal } from '../timeline';
import { undo } from '../undo';
import { recordAsCommit } from './as-commit';
import { listRecords, readRecordingStatus } from './read';
import { saveRecord } from './save';

const disk = vi.hoisted(() => ({ freeBlocks: Infinity }));
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  const statfsSync = (path: string) => ({ ...fs.statfsSync(path), bavail: Math.min(disk.freeBlocks, 1e9) });
  return { ...fs, statfsSync };
});

afterEach(() => {
  disk.freeBlocks = Infinity;
  vi.useRealTimers();
});

async function start(project = sandbox.repository()) {
  if (!project.has('notes.txt'))
    project.commit('first', {
      'notes.txt': 'notes\n',
      'app.txt': twentyLines(),
      '.gitignore': '*.local\n*.log\ndeps/\n',
    });
  const repository = await openRepository(project.root);
  const save = async (label?: string) => (await saveRecord(repository, { label })).entry;
  /** Runs a command in a terminal, and gives the summary of the record that follows. */
  const after = async (command: string) => {
    runInShell(project, command);
    return english((await save()).summary);
  };
  const gaps = () => readRecordingStatus(repository).gaps.map((gap) => english(gap));
  return { project, repository, save, after, gaps };
}

const restore = (project: TestRepository, { id }: { id: string }, part = {}) =>
  run(project, { kind: 'restore-record', record: id, ...part });

test('a private file that equals its commit comes back private, and no restore opens one up on a guess', async () => {
  needs('modes');
  const project = sandbox.repository();
  project.commit('first', { 'notes.txt': 'notes\n', 'early.key': 'early\n' });
  chmodSync(project.path('early.key'), 0o600);
  const { save, after } = await start(project);
  await save();
  await after('(umask 077; echo late > late.key); git add late.key; git commit -m late');
  const record = await save();
  await after('rm *.key; git checkout .; chmod 600 notes.txt');
  await restore(project, record);
  for (const name of ['early.key', 'late.key', 'notes.txt'])
    expect(statSync(project.path(name)).mode & 0o777, name).toBe(0o600);
});

describe('an outside change', () => {
  test('is named from the reflog and from what changed, and only a loss is called one', async () => {
    const { after, save } = await start();
    await save();
    const edit = 'echo $$ >> app.txt; echo $$ >> notes.txt';
    const outside = (what: string, loss = '') => `${what}, outside GitManager${loss && `: ${loss}`}`;
    for (const [command, summary] of [
      [`${edit}; echo new > new.txt; git add new.txt`, 'Edits to 3 files'],
      ['git reset --hard', outside('Hard reset', "3 files' edits were lost")],
      [edit, 'Edits to app.txt, notes.txt'],
      ['git checkout .', outside('Changes discarded', "2 files' edits were lost")],
      [edit, 'Edits to app.txt, notes.txt'],
      ['git add app.txt', 'Staging of app.txt'],
      ['echo more >> app.txt; git commit -am "Add more"', outside('Commit "Add more"')],
      [edit, 'Edits to app.txt, notes.txt'],
      ['git checkout HEAD~1 -- .', outside('Changes discarded', "2 files' edits were lost")],
      ['echo mine > app.txt; git add app.txt', 'Edits to app.txt'],
      ['git checkout HEAD -- .', outside('Changes discarded', "2 files' edits were lost")],
      ['echo key > .env.local; echo a > draft.txt', 'Edits to .env.local, draft.txt'],
      ['mv draft.txt moved.txt', 'Edits to draft.txt, moved.txt'],
      ['git clean -fdx', outside('Files deleted', "2 files' edits were lost")],
      ['mv app.txt renamed.txt', 'Edits to app.txt, renamed.txt'],
      ['mv renamed.txt app.txt', 'Edits to app.txt, renamed.txt'],
      ['echo small >> app.txt; git mv app.txt renamed.txt', 'Edits to app.txt, renamed.txt'],
      ['git mv renamed.txt app.txt', 'Edits to app.txt, renamed.txt'],
      ['git mv app.txt renamed.txt', 'Edits to app.txt, renamed.txt'],
      ['git reset', 'Staging of app.txt, renamed.txt'],
      ['mv renamed.txt app.txt', 'Edits to app.txt, renamed.txt'],
      // An editor's own undo.
      ['git show HEAD:app.txt > app.txt', 'Edits to app.txt'],
      ['seq 500 >> app.txt', 'Edits to app.txt'],
      ['touch notes.txt; git status; sleep 0.02; git show HEAD:app.txt > app.txt', 'Edits to app.txt'],
      ['echo small >> app.txt', 'Edits to app.txt'],
      ['git restore app.txt', outside('Changes discarded', "1 file's edits were lost")],
      [edit, 'Edits to app.txt, notes.txt'],
      ['git stash', outside('Stash')],
      ['git stash pop', outside('Stash applied')],
      ['git stash', outside('Stash')],
      ['git stash drop', outside('Stash dropped', '1 stash was lost')],
      [
        `git switch -c topic; ${edit}; git commit -am topic; git switch main; git branch spare`,
        outside('spare, topic created'),
      ],
      ['git branch -d spare', outside('spare deleted')],
      ['git branch -D topic', outside('topic deleted', 'commits were left on no branch')],
      ['git commit --amend -m Better', outside('Amend "Better"')],
      ['git reset --hard HEAD~1', outside('Hard reset', 'commits were left on no branch')],
      ['git switch -c next', outside('Switch to next')],
    ] as const)
      expect(await after(command), command).toBe(summary);
  });

  test('loses a stash only if no working tree has its changes', async () => {
    const { project, after } = await start();
    const stash = () => {
      project.write({ 'app.txt': twentyLines({ 1: 'stashed' }), 'new.bin': '\0new' });
      return after('git stash -u');
    };
    await stash();
    await after('echo later >> app.txt; git commit -am later; git stash apply');
    expect(await after('git stash drop')).toBe('Stash applied, outside GitManager');
    await stash();
    expect(await after('git worktree add --detach ../other; git -C ../other stash pop')).toBe(
      'Stash applied, outside GitManager',
    );
    project.write({ 'notes.txt': 'stashed\n' });
    await after('git stash');
    expect(await after('echo unrelated >> notes.txt; git stash drop')).toBe(
      'Stash dropped, outside GitManager: 1 stash was lost',
    );
  });

  test('is offered back until that very work is there again', async () => {
    const { repository, after } = await start();
    const offers = () => readRecordingStatus(repository).offers.length;
    await after('echo mine > app.txt');
    await after('git checkout .');
    await after('echo agent > app.txt');
    expect(offers()).toBe(1);
    await after('echo mine > app.txt');
    await after('echo more >> app.txt');
    expect(offers()).toBe(0);
  });

  test('is never one of GitManager’s own writes, and Undo passes over records', async () => {
    const { project, repository, save } = await start(
      diverge(sandbox.repository(), { conflict: true }).project,
    );
    makeDirty(project);
    const first = await save();
    const causeAfter = async (write: Promise<unknown>) => (await write.then(() => save())).record;
    expect(await causeAfter(stage(repository, { paths: ['untracked.txt'] }))).toEqual({ cause: 'own' });
    expect(english((await save()).summary)).toBe('After: Stage untracked.txt');
    const soft = run(project, { kind: 'reset', mode: 'soft', target: 'HEAD~1' });
    expect(await causeAfter(soft)).toEqual({ cause: 'own' });
    expect(await causeAfter(undoLast(project))).toEqual({ cause: 'own' });
    const plan = await runUntilPause(project, { kind: 'rebase', onto: 'main' });
    expect((await save()).record).toEqual({ cause: 'own' });
    expect(await causeAfter(resumePlan(repository, plan.id, 'abort'))).toEqual({ cause: 'own' });
    const before = stateOf(project);
    expect(await causeAfter(run(project, { kind: 'reset', mode: 'hard', target: 'HEAD~1' }))).toEqual({
      cause: 'own',
    });
    expect(await causeAfter(undoLast(project))).toEqual({ cause: 'own' });
    expect(stateOf(project)).toEqual(before);
    expect((await readJournal(repository)).nextRedo).not.toBeNull();
    await expect(undo(repository, { kind: 'undo', entry: first.id })).rejects.toMatchObject({
      code: 'not_allowed',
    });
  });

  test('in a stopped rebase loses only what a person resolved, which comes back', async () => {
    const { project, after, save } = await start(diverge(sandbox.repository(), { conflict: true }).project);
    project.write({ 'notes.txt': 'held by the autostash\n' });
    await save();
    expect(await after('git rebase --autostash main')).toBe('Rebase, outside GitManager');
    expect(await after('git rebase --abort')).toBe('Aborted rebase, outside GitManager');
    await after('git rebase --autostash main');
    await after('sleep 0.02; echo resolved > shared.txt');
    expect(await after('git rebase --abort')).toBe(
      "Aborted rebase, outside GitManager: 1 file's edits were lost",
    );
    await restore(project, await save(), { lost: true });
    expect([project.read('shared.txt'), project.read('notes.txt')]).toEqual([
      'resolved\n',
      'held by the autostash\n',
    ]);
  });
});

test('commits that a hard reset took are offered back, and those of a soft one are not', async () => {
  const { project, repository, save, after } = await start();
  const offers = () => readRecordingStatus(repository).offers;
  project.commit('second', { 'app.txt': 'second\n' });
  for (const mode of ['--soft', '--mixed']) {
    project.commit('third', { 'new.txt': mode });
    await save();
    await after(`git reset ${mode} HEAD~1`);
    expect(offers()).toEqual([]);
  }
  const tip = project.commit('third');
  project.write({ 'notes.txt': 'edited\n', 'app.txt': 'staged\n' }).git('add', 'app.txt');
  await save();
  const before = stateOf(project);
  runInShell(project, 'git reset --hard HEAD~2');
  pruneEverything(project);
  const [loss, lost] = [await save(), stateOf(project)];
  expect(offers()).toMatchObject([{ id: loss.id }]);
  await restore(project, loss, { lost: true });
  expect([stateOf(project), offers()]).toEqual([before, []]);
  await undoLast(project);
  expect(stateOf(project)).toEqual(lost);

  await after(`git reset --hard ${tip}`);
  await after('git reset --hard HEAD~1');
  const [offer = loss] = offers();
  const newer = project.commit('newer', { 'new.txt': 'newer\n' });
  await restore(project, offer, { lost: true });
  expect(project.git('rev-parse', 'main', 'main-before-reset')).toBe(`${newer}\n${tip}`);
  expect(project.git('status', '--porcelain')).toBe('');
});

test('old commits that only a tag has, as in many fresh clones, are not called unsaved work', async () => {
  const { project, save, gaps } = await start();
  project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  const commit = 'commit refs/tags/old\ncommitter A <a@example.test> 1 +0000\ndata 0\n';
  project.write({ '.git/stream': commit.repeat(1001) });
  runInShell(project, 'git fast-import --quiet < .git/stream');
  await save();
  expect(gaps()).toEqual([]);
  project.git(
    'update-ref',
    'refs/heads/mine',
    project.git('commit-tree', '-p', 'old', '-m', 'mine', 'main:'),
  );
  await save();
  expect(gaps()).toEqual([expect.stringContaining('on no remote')]);
});

test('a file, some lines, or just what was lost come back after everything has been pruned', async () => {
  const { project, repository, save } = await start();
  runInShell(
    project,
    'git switch -c topic; git commit --allow-empty -m only; git switch main; echo s > s; git stash -u',
  );
  project.git('branch', '--set-upstream-to=main', 'topic');
  makeDirty(project);
  project.write({ 'app.txt': twentyLines({ 1: 'top', 18: 'bottom' }), '.env.local': 'KEY=1\n' });
  const [before, record] = [stateOf(project), await save()];
  runInShell(project, 'git reset --hard; git clean -fdx; git stash clear; git branch -D topic');
  pruneEverything(project);
  const loss = await save();
  expect(english(loss.summary)).toMatch(
    /were lost, and 1 stash was lost, and commits were left on no branch$/,
  );
  expect(readRecordingStatus(repository).offers.map(({ id }) => id)).toEqual([loss.id]);

  await restore(project, record, { paths: ['app.txt'], startLine: 18, endLine: 18 });
  expect(project.read('app.txt')).toBe(twentyLines({ 18: 'bottom' }));
  await restore(project, record, { paths: ['.env.local', 'notes.txt'] });
  expect(project.git('status', '--porcelain', '--ignored')).toBe(' M app.txt\n M notes.txt\n!! .env.local');
  await expect(restore(project, record, { paths: ['typo.txt'] })).rejects.toMatchObject({
    code: 'not_found',
  });
  await restore(project, loss, { lost: true });
  expect(stateOf(project)).toEqual(before);
  expect(readRecordingStatus(repository).offers).toEqual([]);

  project.commit('newer', { 'app.txt': 'newer' });
  const { preview } = await propose(project, { kind: 'restore-record', record: loss.id, lost: true });
  expect(preview.warnings).toEqual([expect.stringContaining('another version of app.txt')]);
});

test('saving writes nothing of Git’s, runs no hook, and is readable by its owner alone', async () => {
  const { project, repository, save } = await start();
  makeDirty(project);
  for (const hook of ['post-index-change', 'reference-transaction', 'pre-auto-gc'])
    project.script(`.git/hooks/${hook}`, 'touch ran');
  project.write({ '.git/gitmanager/journal.sqlite': '' });
  const listGitFolder = () =>
    readdirSync(project.path('.git'), { recursive: true, encoding: 'utf8' })
      .filter((path) => !path.startsWith('gitmanager'))
      .map((path) => `${path} ${statSync(project.path(`.git/${path}`)).mtimeMs}`);
  const before = listGitFolder();
  const first = await save('');
  expect([listGitFolder(), project.has('ran')]).toEqual([before, false]);
  const store = has('modes')
    ? ['', ...readdirSync(repository.storeDir, { recursive: true, encoding: 'utf8' })]
    : [];
  expect(
    store.filter((path) => path !== 'lock' && statSync(`${repository.storeDir}/${path}`).mode & 0o077),
  ).toEqual([]);

  project.write({ '.notes.txt.swp': 'an editor’s', 'debug.log': 'a program’s' });
  expect((await save()).id).toBe(first.id);
  project.write({ 'app.txt': 'edited' });
  const starts = await listGitStarts(() => save());
  expect(starts.map((start) => start.split(' ')[0]).sort()).toEqual(['for-each-ref', 'status']);
});

test('two recorders at once make one record', async () => {
  const { project, repository, save } = await start();
  await save();
  makeDirty(project);
  const saved = await Promise.all([save(), save(), save('')]);
  expect(new Set(saved.map(({ id }) => id)).size).toBe(1);
  expect(listRecords(repository)).toHaveLength(2);
});

test('no tool reads a withheld file through a record, or restores one', async () => {
  const { project, repository, save } = await start();
  const secrets = {
    '.env': 'one-secret',
    'key.local': 'two-secret',
    'later.txt': 'three-secret',
    own: has('modes') ? 'four-secret' : 'only a mode would make this private',
  };
  project.write({ ...secrets, 'new.txt': 'public' });
  chmodSync(project.path('own'), 0o600);
  const record = await save();
  project.git('clean', '-fdx');
  project.write({ '.git/info/exclude': 'later.txt\n' });
  const { commit } = await recordAsCommit(repository, record.id);
  const plan = await propose(project, { kind: 'restore-record', record: record.id });
  const results = JSON.stringify([
    await tool(project, 'get_diff', { from: 'HEAD', to: commit }),
    await tool(project, 'get_diff', plan.preview.diff ?? {}),
    await tool(project, 'get_plan', { id: plan.id }),
  ]);
  expect(results).toContain('public');
  expect(results).not.toContain('-secret');
  expect(project.git('cat-file', '--batch-all-objects', '--batch')).not.toMatch(/(?:two|three|four)-secret/);
  const operation = { kind: 'restore-record', record: record.id };
  expect(await refusalOf(project, 'propose_plan', { operation })).toBe('invalid_argument');
});

describe('what cannot be kept', () => {
  test('is named, does not stop the rest, and is left alone by a restore', async () => {
    const { project, save, gaps } = await start();
    project.write({ 'app.txt': 'edited', 'out/gen/by-hand.md': 'mine', 'deps/library.js': 'installed' });
    truncateSync(project.write({ 'disk.img': '' }).path('disk.img'), 5 * 2 ** 30);
    for (let number = 1; number <= 5001; number++) project.write({ [`out/gen/${number}.js`]: '' });
    const record = await save();
    expect(gaps()).toEqual([
      'Not recorded, because it holds thousands of untracked files: out/gen/',
      'Not recorded, because it is larger than journal.maxFileMb: disk.img',
    ]);
    // The ignored folder now looks like new files, which a restore would otherwise delete.
    runInShell(project, 'git checkout .; rm .gitignore out/gen/by-hand.md');
    const { preview } = await restore(project, record);
    expect(preview.warnings).toHaveLength(2);
    expect(['app.txt', 'out/gen/by-hand.md', 'deps/library.js'].map((path) => project.read(path))).toEqual([
      'edited',
      'mine',
      'installed',
    ]);
    expect([project.has('disk.img'), readdirSync(project.path('out/gen')).length]).toEqual([true, 5002]);
  });

  test('on a full disk is refused with the cause, and the earlier records stay whole', async () => {
    const { project, repository, save } = await start();
    project.write({ 'app.txt': 'first' });
    const { id } = await save();
    project.write({ 'app.txt': 'second' });
    disk.freeBlocks = 0;
    await expect(save()).rejects.toThrow(/could not be recorded.* 0 MB free/);
    disk.freeBlocks = Infinity;
    await save();
    expect(String(await readSnapshotFile(repository, id, 'app.txt'))).toBe('first');
  });

  test('in a damaged record is refused, and never restored as another state', async () => {
    const { project, repository, save } = await start();
    const records = [];
    for (const text of ['one', 'two', 'three']) {
      project.write({ [text]: text });
      records.push(await save());
    }
    query(repository, "UPDATE records SET snapshot = '{' WHERE entry = ?", records[1]?.id ?? '');
    await expect(restore(project, records[0] ?? { id: '' })).rejects.toMatchObject({
      code: 'storage_failed',
    });
    query(repository, "UPDATE metadata SET value = '{' WHERE name GLOB 'records:*'");
    expect(english((await save()).summary)).toBe('First record');
    await expect(restore(project, records[2] ?? { id: '' })).rejects.toMatchObject({
      code: 'storage_failed',
    });
  });
});

describe('the records', () => {
  const noise = (bytes: number) => randomBytes(bytes).toString('hex');

  test('thin with age, cost little for each edit, and each one that stays is whole', async () => {
    const { project, repository, save } = await start();
    vi.useFakeTimers({ toFake: ['Date'], now: Date.UTC(2030, 0, 1) });
    const [base, contents] = [noise(30_000), new Map<string, string>()];
    for (let minute = 0; minute < 24; minute += 2) {
      vi.setSystemTime(Date.UTC(2030, 0, 1, 0, minute));
      project.write({ 'app.txt': `${base}${minute}`, [`new-${minute % 3}.txt`]: `${minute}` });
      contents.set((await save(minute === 2 ? 'mine' : undefined)).id, `${base}${minute}`);
    }
    expect((await journalSpace(repository)).usedBytes).toBeLessThan(4 * base.length + 100_000);
    const minutesLeft = async (hour: number) => {
      vi.setSystemTime(Date.UTC(2030, 0, 1, hour));
      project.write({ 'notes.txt': `${hour}` });
      await save();
      const left = listRecords(repository).filter(({ id }) => contents.has(id));
      for (const { id } of left)
        expect(String(await readSnapshotFile(repository, id, 'app.txt'))).toBe(contents.get(id));
      return left.map(({ createdAt }) => new Date(createdAt).getUTCMinutes());
    };
    expect(await minutesLeft(2)).toEqual([22, 18, 8, 2]);
    expect(await minutesLeft(30)).toEqual([22, 2]);
    expect(await minutesLeft(24 * 100)).toEqual([]);
  });

  test('stay within the size limit, but never push out the only copy of lost work', async () => {
    const { project, repository, save, after } = await start();
    writeSetting(repository, 'journal.maxSizeMb', 1);
    project.write({ 'app.txt': 'a day of work' });
    await save();
    // The work lay untouched for longer than entries are kept.
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 100 * 86_400_000 });
    await after('git reset --hard');
    const loss = await save();
    for (let count = 0; count < 12; count++) {
      project.write({ 'data.txt': noise(60_000) });
      await save();
    }
    const { usedBytes, limitBytes } = await journalSpace(repository);
    expect(usedBytes).toBeLessThanOrEqual(limitBytes);
    await restore(project, loss, { lost: true });
    expect(project.read('app.txt')).toBe('a day of work');

    await undoLast(project);
    for (const { id } of (await readJournal(repository, Infinity, { records: 'all' })).entries)
      await forgetEntry(repository, id);
    expect(readdirSync(`${repository.storeDir}/kept`)).toEqual([]);
  });
});
