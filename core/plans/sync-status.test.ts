import { expect, test } from 'vitest';
import { start } from '../../testing/crashes';
import { sandbox } from '../../testing/isolate';
import { twentyLines } from '../../testing/lines';
import { makeDirty, propose, run, runUntilPause, stateOf, subjects, undoLast } from '../../testing/plans';
import { readJournal } from '../journal/timeline';
import { inEnglish } from '../schemas/message';
import { openRepository } from '../settings/trust';
import { approvePlan } from './approve';
import { getPlan, rehearseAgain } from './queue';
import { resumePlan } from './resume';
import { readSyncStatus } from './sync-status';

async function twoClones() {
  const remote = sandbox.repository('remote', '--bare');
  const theirs = sandbox.clone(remote, 'theirs');
  theirs.commit('base', { 'shared.txt': twentyLines() });
  theirs.commit('pushed', { 'notes.txt': 'notes\n' });
  theirs.git('push', '--quiet', 'origin', 'main');
  const ours = sandbox.clone(remote, 'ours');
  const receive = () => {
    theirs.git('push', '--quiet', '--force');
    ours.git('fetch', '--quiet');
  };
  return { remote, theirs, ours, receive, repository: await openRepository(ours.root) };
}

test('a sync foresees its conflict, and pushes once that is resolved', async () => {
  const { remote, theirs, ours, receive, repository } = await twoClones();
  const incoming = theirs.commit('theirs', { 'shared.txt': twentyLines({ 1: 'theirs' }) });
  const outgoing = ours.commit('ours', { 'shared.txt': twentyLines({ 1: 'ours' }), other: 'other' });
  receive();
  makeDirty(ours);
  const paths = ['shared.txt'];
  expect(await readSyncStatus(repository)).toMatchObject({
    upstream: 'origin/main',
    incoming: [{ id: incoming }],
    outgoing: [{ id: outgoing }],
    touchedByBoth: paths,
    forcePushed: false,
    conflictsByStrategy: { rebase: [{ commit: outgoing, paths }], merge: [{ commit: incoming, paths }] },
  });
  await expect(propose(ours, { kind: 'sync', strategy: 'ff-only' })).rejects.toThrow(
    'cannot be fast-forwarded',
  );
  await expect(propose(ours, { kind: 'push' })).rejects.toMatchObject({ code: 'push_rejected' });

  const plan = await runUntilPause(ours, { kind: 'sync', strategy: 'rebase', push: true });
  expect(plan).toMatchObject({ state: 'paused', undoable: false });
  ours.write({ 'shared.txt': 'resolved' }).git('add', 'shared.txt');
  await resumePlan(repository, plan.id, 'continue');
  expect(subjects(remote, 'main')).toEqual(['ours', 'theirs', 'pushed', 'base']);
  expect(ours.git('show', ':notes.txt')).toBe('staged');
});

async function divergedSync(files: Record<string, string>, prePush?: string) {
  const clones = await twoClones();
  if (prePush) clones.ours.script('.git/hooks/pre-push', prePush);
  clones.theirs.commit('theirs', { 'notes.txt': 'theirs\n' });
  clones.ours.commit('ours', files);
  clones.receive();
  const before = stateOf(clones.ours);
  const plan = await propose(clones.ours, { kind: 'sync', strategy: 'rebase', push: true });
  const states = async () => [
    (await getPlan(clones.repository, plan.id)).state,
    (await readJournal(clones.repository)).entries[0]?.state,
  ];
  return { ...clones, before, plan, states };
}

test.skipIf(process.platform === 'win32')('a sync that is killed before its push is not done', async () => {
  const { remote, ours, repository, before, plan, states } = await divergedSync(
    { other: 'other' },
    'kill -9 "$(cat .git/pid)"; exit 1',
  );
  const { signal } = await start(ours, ['plan', 'approve', plan.id], {}, 'echo $$ > .git/pid;');
  expect([signal, subjects(remote, 'main')[0], ...(await states())]).toEqual([
    'SIGKILL',
    'theirs',
    'failed',
    'failed',
  ]);
  expect(inEnglish(await getPlan(repository, plan.id)).failure?.message).toContain(
    'the push was interrupted',
  );
  await undoLast(ours);
  expect(stateOf(ours)).toEqual(before);
});

test('a sync is running until the remote has accepted its push', async () => {
  const { ours, repository, plan, states } = await divergedSync(
    { other: 'other' },
    'echo pushing >&2; until [ -e .git/go ]; do sleep 0.05; done',
  );
  const pushing = Promise.withResolvers<void>();
  const onProgress = (text: string) => text.includes('pushing') && pushing.resolve();
  const approved = approvePlan(repository, plan.id, { onProgress });
  await pushing.promise;
  const meanwhile = await states().finally(() => ours.write({ '.git/go': '' }));
  await approved;
  expect([meanwhile, await states()]).toEqual([
    ['running', 'running'],
    ['done', 'done'],
  ]);
});

test('a sync that is finished in a terminal has not pushed, and can be run again', async () => {
  const { remote, ours, repository, plan, states } = await divergedSync({ 'notes.txt': 'ours\n' });
  await approvePlan(repository, plan.id);
  ours.write({ 'notes.txt': 'resolved' }).git('add', 'notes.txt');
  ours.git('-c', 'core.editor=true', 'rebase', '--continue');
  expect(await states()).toEqual(['failed', 'failed']);
  await rehearseAgain(repository, plan.id);
  await approvePlan(repository, plan.id);
  expect([subjects(remote, 'main')[0], ...(await states())]).toEqual(['ours', 'done', 'done']);
});

test('after the remote was force-pushed, a sync replays only our own commits', async () => {
  const { theirs, ours, receive, repository } = await twoClones();
  const abandoned = ours.git('rev-parse', 'HEAD');
  ours.commit('ours', { other: 'other' });
  theirs.write({ 'notes.txt': 'rewritten\n' }).git('commit', '--all', '--amend', '--message=rewritten');
  receive();
  expect(await readSyncStatus(repository)).toMatchObject({
    forcePushed: true,
    strategy: 'rebase',
    conflicts: [],
  });
  expect((await run(ours, { kind: 'sync' })).preview.droppedCommits).toEqual([abandoned]);
  expect(subjects(ours)).toEqual(['ours', 'rewritten', 'base']);
});

test('a push publishes a new branch, and cannot be undone', async () => {
  const { remote, ours, repository } = await twoClones();
  ours.git('switch', '--quiet', '--create', 'topic');
  const tip = ours.commit('topic');
  expect(await readSyncStatus(repository)).toMatchObject({
    upstream: null,
    pushTarget: 'origin/topic',
    ahead: 1,
  });
  expect(await run(ours, { kind: 'push' })).toMatchObject({ state: 'done', undoable: false });
  expect([remote.git('rev-parse', 'topic'), ours.git('rev-parse', '@{upstream}')]).toEqual([tip, tip]);
  await expect(undoLast(ours)).rejects.toThrow('A push cannot be undone');
});

test('a forced push names the commits that it replaces', async () => {
  const { remote, ours } = await twoClones();
  const replaced = ours.git('rev-parse', 'HEAD');
  ours.git('commit', '--amend', '--message=amended');
  const { preview } = await run(ours, { kind: 'push', force: true });
  expect(preview).toMatchObject({ rewrittenCommits: [replaced], droppedCommits: [], publishedCommits: [] });
  expect(subjects(remote, 'main')).toEqual(['amended', 'base']);
});

test('a clone of an empty repository syncs with the first push', async () => {
  const remote = sandbox.repository('remote');
  const ours = sandbox.clone(remote, 'ours').write({ mine: 'mine' });
  const first = remote.commit('first', { theirs: 'theirs' });
  ours.git('fetch', '--quiet');
  const before = stateOf(ours);
  await run(ours, { kind: 'sync' });
  expect([ours.git('rev-parse', 'HEAD'), ours.git('status', '--short')]).toEqual([first, '?? mine']);
  await undoLast(ours);
  expect(stateOf(ours)).toEqual(before);
});

test('a new repository pulls its remote’s branch of the same name, and then follows it', async () => {
  const first = sandbox.repository('remote').commit('first', { theirs: 'theirs' });
  const ours = sandbox.repository('ours');
  ours.git('remote', 'add', 'origin', '../remote');
  await expect(propose(ours, { kind: 'sync' })).rejects.toThrow('no remote branch of that name');
  ours.git('fetch', '--quiet');
  const before = [stateOf(ours), ours.git('config', '--local', '--list')];
  await run(ours, { kind: 'sync' });
  expect(ours.git('rev-parse', 'HEAD', '@{upstream}')).toBe(`${first}\n${first}`);
  await undoLast(ours);
  expect([stateOf(ours), ours.git('config', '--local', '--list')]).toEqual(before);
});
