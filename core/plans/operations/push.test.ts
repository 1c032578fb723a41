import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { approve, propose, run, subjects } from '../../../testing/plans';
import type { TestRepository } from '../../../testing/sandbox';
import { sharedProject } from '../../../testing/shared-project';
import { openRepository } from '../../settings/trust';
import { readSyncStatus } from '../sync-status';

/** `ours` is on `topic`, one commit ahead of the `origin/topic` that it follows. `twin` is a copy of it all. */
function twoWorlds(settings: string[]) {
  const ours = sandbox.repository('a/ours');
  const base = ours.commit('base', { a: 'a' });
  for (const name of ['origin', 'fork']) {
    sandbox
      .repository(`a/${name}`, '--bare', '--template=')
      .git('config', 'receive.advertisePushOptions', 'true');
    ours.git('remote', 'add', name, `../${name}`);
  }
  sandbox.folder('a/origin').script('hooks/pre-receive', 'echo "option $GIT_PUSH_OPTION_0" >> ../log');
  ours.git('branch', '--move', 'topic');
  ours.git('push', '--set-upstream', 'origin', 'topic', `${base}:refs/heads/main`);
  ours.commit('mine', { b: 'b' });
  ours.git('tag', '--message=v1', 'v1');
  ours.script('.git/hooks/pre-push', 'echo "$@" "$(git config core.hooksPath)" >> ../log; cat >> ../log');
  ours.script('.git/hooks/reference-transaction', 'echo "$1" >> ../log; cat >> ../log');
  for (const setting of settings) {
    const [, add, key = '', value = ''] = /^(\+?)([^=]+)=(.*)$/.exec(setting) ?? [];
    ours.git('config', ...(add ? ['--add'] : []), key, value);
  }
  cpSync(sandbox.folder('a').root, sandbox.folder('b').root, { recursive: true });
  return { ours, twin: sandbox.folder('b/ours') };
}

function worldOf(name: string) {
  const namespaces = ['heads', 'tags', 'remotes', 'for', 'backup', 'theirs'].map((each) => `refs/${each}`);
  const refs = ['ours', 'origin', 'fork'].map((each) =>
    sandbox.folder(`${name}/${each}`).git('for-each-ref', ...namespaces),
  );
  return { refs, log: sandbox.folder(name).read('log') };
}

test.each([
  [],
  ['remote.origin.push=refs/heads/*:refs/for/*'],
  ['remote.origin.push=HEAD:refs/for/main'],
  ['remote.origin.push=topic:review'],
  ['remote.origin.push=HEAD'],
  ['remote.origin.push=:'],
  ['remote.origin.push=+refs/heads/*:refs/heads/me/*'],
  ['remote.origin.push=+refs/heads/*:refs/backup/*'],
  ['push.default=matching'],
  ['push.default=current', 'branch.topic.merge=refs/heads/main'],
  ['push.default=upstream', 'branch.topic.merge=refs/heads/main'],
  ['remote.pushDefault=fork'],
  ['remote.pushDefault=origin', 'branch.topic.pushRemote=fork'],
  ['remote.origin.pushurl=../fork'],
  ['+remote.origin.url=../fork'],
  ['push.followTags=true', 'push.pushOption=ci.skip'],
  ['remote.origin.fetch=+refs/heads/*:refs/remotes/mirror/*'],
  ['remote.origin.fetch=+refs/heads/*:refs/theirs/*'],
])('a push does what Git does under %s %s', async (...settings) => {
  const { ours, twin } = twoWorlds(settings);
  twin.git('push');
  await run(ours, { kind: 'push' });
  expect(worldOf('a')).toEqual(worldOf('b'));
});

test.each([
  ['push.default is "nothing"', 'push.default=nothing'],
  ['does not guess', 'branch.topic.merge=refs/heads/main'],
  ['more than one', '+branch.topic.merge=refs/heads/main'],
  ['follows no branch on fork', 'push.default=upstream', 'remote.pushDefault=fork'],
  ['remote.pushDefault is not the name', 'remote.pushDefault=gone'],
])('a push that Git refuses is refused, until it is told where to go: %s', async (cause, ...settings) => {
  const { ours, twin } = twoWorlds(settings);
  twin.gitStops('push');
  await expect(propose(ours, { kind: 'push' })).rejects.toThrow(cause);
  twin.git('push', 'origin', 'topic:other');
  await run(ours, { kind: 'push', remote: 'origin', to: 'other' });
  expect(worldOf('a')).toEqual(worldOf('b'));
});

test.each([
  ['remote.origin.mirror is set', 'remote.origin.mirror=true'],
  [
    'does not include topic',
    'remote.origin.push=refs/heads/*:refs/heads/*',
    '+remote.origin.push=^refs/heads/topic',
  ],
  ['several refs', 'remote.origin.push=topic:one', '+remote.origin.push=topic:two'],
  ['"only"', 'push.recurseSubmodules=only'],
])('a push that would not be of this one branch is refused: %s', async (cause, ...settings) => {
  await expect(propose(twoWorlds(settings).ours, { kind: 'push' })).rejects.toThrow(cause);
});

test('the card of a push lists the commits that it sends, also for a new branch', async () => {
  const { ours: project } = sharedProject(sandbox);
  const sent = async () =>
    (await propose(project, { kind: 'push' })).preview.outline.map(({ text, items }) => [
      text,
      ...items.map((item) => item.slice(8)),
    ]);
  expect(await sent()).toEqual([]);
  project.commit('one', { one: '1' });
  expect(await sent()).toEqual([['Send 1 commit', 'one']]);
  project.git('switch', '--quiet', '--create', 'fresh');
  project.commit('two', { two: '2' });
  expect(await sent()).toEqual([['Send 2 commits', 'two', 'one']]);
});

test('a pre-push hook can refuse a branch by its name', async () => {
  const { bare, ours } = sharedProject(sandbox);
  ours.git('switch', '--create', 'wip/idea');
  ours.git('config', 'core.hooksPath', '.git/my hooks');
  ours.script('.git/my hooks/pre-push', '! grep -q ^refs/heads/wip/');
  await expect(run(ours, { kind: 'push' })).rejects.toMatchObject({ code: 'hook_failed' });
  expect(bare.git('branch', '--list', 'wip/*')).toBe('');
});

test('a commit that is made while Git connects is not pushed', async () => {
  const { bare, ours } = sharedProject(sandbox);
  ours.commit('Shown');
  ours.git('config', 'remote.origin.push', 'HEAD');
  const late = `git -C '${ours.root}' commit --quiet --allow-empty --message=Late; git-receive-pack`;
  ours.git('config', '--global', 'remote.origin.receivepack', late);
  await expect(run(ours, { kind: 'push' })).rejects.toThrow('HEAD has moved since you approved');
  expect([subjects(bare), subjects(ours)[0]]).toEqual([['Begin'], 'Late']);
});

test('submodules are pushed on demand, with their own hooks', async () => {
  const { ours } = sharedProject(sandbox);
  const library = sandbox.repository('library.git', '--bare');
  ours.git('push', library.root, 'main');
  ours.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'library');
  const inner = sandbox.folder('ours/library');
  const needed = inner.commit('Needed');
  ours.commit('Add the library');
  ours.git('config', 'push.recurseSubmodules', 'check');
  await expect(run(ours, { kind: 'push' })).rejects.toMatchObject({ hint: 'Push the submodule first.' });
  ours.git('config', 'push.recurseSubmodules', 'on-demand');
  ours.script('.git/modules/library/hooks/pre-push', 'touch ../../ran');
  await run(ours, { kind: 'push' });
  expect([library.git('rev-parse', 'main'), ours.has('../ran')]).toEqual([needed, true]);
});

function commitAsBea(project: TestRepository, files: Record<string, string>) {
  project.git('config', 'user.name', 'Bea');
  project.git('config', 'user.email', 'bea@example.test');
  return project.commit('By Bea', files);
}

/** `topic` has two commits, was pushed, and has since been rebased onto a newer `main`. */
async function rebasedBranch() {
  const { bare, colleague, ours } = sharedProject(sandbox);
  ours.git('switch', '--create', 'topic');
  ours.commit('One', { one: '1\n' });
  ours.commit('Two', { two: '2\n' });
  ours.git('push', '--set-upstream', 'origin', 'topic');
  colleague.commit('On main', { main: 'main\n' });
  colleague.git('push');
  ours.git('pull', '--rebase', 'origin', 'main');
  const receive = (files: Record<string, string>) => {
    colleague.git('fetch');
    colleague.git('switch', 'topic');
    const id = commitAsBea(colleague, files);
    colleague.git('push');
    ours.git('fetch');
    return id;
  };
  const status = async () => readSyncStatus(await openRepository(ours.root));
  return { bare, colleague, ours, receive, status };
}

test('a sync knows its own old commits, and offers the leased push', async () => {
  const { bare, ours, status } = await rebasedBranch();
  ours.git('config', 'pull.rebase', 'true');
  expect(await status()).toMatchObject({ rewritten: true, strategy: 'force-push', commitsToTake: [] });
  await expect(propose(ours, { kind: 'sync', push: false })).rejects.toThrow('still has its old commits');
  expect((await propose(ours, { kind: 'sync', strategy: 'merge' })).preview.warnings[0]).toContain(
    'old commits back',
  );
  const plan = await propose(ours, { kind: 'sync' });
  expect(plan).toMatchObject({
    summary: 'Force-push topic to origin/topic',
    preview: { droppedCommits: [] },
  });
  expect(plan.commands[0]).toContain(`--force-with-lease=refs/heads/topic:${bare.git('rev-parse', 'topic')}`);
  await approve(ours, plan);
  expect(subjects(bare, 'topic')).toEqual(['Two', 'One', 'On main', 'Begin']);
});

test('commits that were squashed by hand are still known as our own', async () => {
  const { ours, status } = await rebasedBranch();
  ours.git('reset', '--soft', 'HEAD~2');
  ours.commit('Both');
  expect(await status()).toMatchObject({ strategy: 'force-push' });
});

test("someone else's amendment of our commit is named after them", async () => {
  const { colleague, ours } = await rebasedBranch();
  colleague.git('fetch');
  colleague.git('switch', 'topic');
  colleague.write({ bea: 'bea\n' }).git('add', 'bea');
  colleague.git('-c', 'user.name=Bea', '-c', 'user.email=bea@example.com', 'commit', '--amend', '--no-edit');
  colleague.git('push', '--force');
  ours.git('fetch');
  const { preview } = await propose(ours, { kind: 'push', force: true });
  expect(preview.warnings[0]).toBe('This removes 1 commit by Bea that you never had.');
});

test('of commits made in one second, the reworded one is known by its patch', async () => {
  const { ours } = sharedProject(sandbox);
  for (const name of ['dropped', 'reworded']) {
    ours.write({ [name]: name }).git('add', name);
    ours.git('commit', '--message', name);
  }
  ours.git('push');
  const dropped = ours.git('rev-parse', 'HEAD~');
  ours.git('rebase', '--onto', 'HEAD~2', 'HEAD~');
  ours.git('commit', '--amend', '--message', 'Other words');
  expect((await propose(ours, { kind: 'push', force: true })).preview.droppedCommits).toEqual([dropped]);
});

test('a forced push says whose work it removes, and a sync takes that first', async () => {
  const { bare, ours, receive, status } = await rebasedBranch();
  const theirs = receive({ bea: 'bea\n' });
  const { preview } = await propose(ours, { kind: 'push', force: true });
  expect(preview).toMatchObject({ droppedCommits: [theirs], publishedCommits: [], commitsToTake: [theirs] });
  expect(preview.warnings[0]).toBe('This removes 1 commit by Bea that you never had.');
  expect(preview.outline.map(({ items }) => items.map((item) => item.slice(8)).join())).toEqual([
    'Two,One,On main',
    'One,Two',
  ]);
  ours.git('config', 'push.useForceIfIncludes', 'true');
  ours.gitStops('push', '--force-with-lease');
  await expect(propose(ours, { kind: 'push', force: true })).rejects.toThrow('push.useForceIfIncludes');
  ours.git('config', '--unset', 'push.useForceIfIncludes');

  expect(await status()).toMatchObject({ strategy: 'cherry-pick', commitsToTake: [theirs] });
  await expect(propose(ours, { kind: 'sync', push: true })).rejects.toThrow('work by Bea');
  expect((await run(ours, { kind: 'sync' })).summary).toBe('Take 1 commit by Bea from origin/topic');
  expect((await run(ours, { kind: 'sync' })).preview.droppedCommits).toEqual([]);
  expect(subjects(bare, 'topic')).toEqual(['By Bea', 'Two', 'One', 'On main', 'Begin']);
});

test('a commit that was taken through a conflict is not offered again, unless the pick is taken back', async () => {
  const { ours, receive, status } = await rebasedBranch();
  const theirs = receive({ main: 'bea\n' });
  expect((await status()).conflicts).toEqual([{ commit: theirs, paths: ['main'] }]);
  ours.gitStops('cherry-pick', theirs);
  ours.commit('By Bea', { main: 'both\n' });
  expect(await status()).toMatchObject({ strategy: 'force-push' });
  ours.git('reset', '--hard', 'HEAD~');
  expect(await status()).toMatchObject({ commitsToTake: [theirs] });
});

test("someone else's amendment of our commit is their work", async () => {
  const { colleague, ours } = await rebasedBranch();
  colleague.git('fetch');
  colleague.git('switch', 'topic');
  colleague.write({ two: 'mended\n' }).git('commit', '--all', '--amend', '--no-edit');
  colleague.git('push', '--force');
  ours.git('fetch');
  const { preview } = await propose(ours, { kind: 'push', force: true });
  expect(preview.commitsToTake).toEqual([colleague.git('rev-parse', 'HEAD')]);
});

test('a rewrite is still known after the reflogs have expired', async () => {
  const { ours, status } = await rebasedBranch();
  ours.git('reflog', 'expire', '--expire=now', '--all');
  ours.commit('Three', { three: '3\n' });
  ours.git('rebase', '--force-rebase', 'origin/main');
  expect(await status()).toMatchObject({ strategy: 'force-push' });
});

test('a dropped commit is not taken for a copy of another from the same second', async () => {
  const { ours } = sharedProject(sandbox);
  ours.commit('Kept', { kept: 'kept' });
  ours.write({ kept: 'more' }).git('commit', '--all', '--message=Dropped');
  const dropped = ours.git('rev-parse', 'HEAD');
  ours.git('push');
  ours.git('reset', '--hard', 'HEAD~');
  ours.write({ kept: 'other' }).git('commit', '--all', '--message=Another');
  expect((await propose(ours, { kind: 'push', force: true })).preview.droppedCommits).toEqual([dropped]);
});

test('a pull that was taken back is no rewrite', async () => {
  const { colleague, ours } = sharedProject(sandbox);
  ours.commit('Mine', { mine: 'mine' });
  commitAsBea(colleague, { bea: 'bea' });
  colleague.git('push');
  ours.git('pull', '--no-rebase');
  ours.git('reset', '--hard', 'HEAD~');
  expect(await readSyncStatus(await openRepository(ours.root))).toMatchObject({
    rewritten: false,
    strategy: 'merge',
  });
  const { preview } = await propose(ours, { kind: 'push', force: true });
  expect(preview.warnings[0]).toBe('This removes 1 commit by Bea that you no longer have.');
});

test.each(['a plan', 'Git'])('a shallow clone force-pushes a branch that %s published', async (publisher) => {
  const { bare, colleague } = sharedProject(sandbox);
  const ours = sandbox.clone(bare, 'shallow', '--no-local', '--depth=1');
  ours.git('switch', '--create', 'topic');
  ours.commit('Mine', { mine: 'mine' });
  if (publisher === 'Git') ours.git('push', '--set-upstream', 'origin', 'topic');
  else await run(ours, { kind: 'push' });
  ours.git('commit', '--amend', '--message=Amended');
  await run(ours, { kind: 'push', force: true });
  expect(subjects(bare, 'topic')).toEqual(['Amended', 'Begin']);
  expect(ours.git('rev-parse', '@{upstream}')).toBe(bare.git('rev-parse', 'topic'));
  colleague.git('push', 'origin', ':topic');
  ours.git('fetch', '--prune');
  expect(ours.git('branch', '--remotes')).not.toContain('topic');
});

test("a clone that does not fetch a branch never forces over another's commit", async () => {
  const { bare, colleague } = sharedProject(sandbox);
  const ours = sandbox.clone(bare, 'single', '--single-branch');
  ours.git('switch', '--create', 'topic');
  ours.commit('Mine');
  const theirs = commitAsBea(colleague, { bea: 'bea' });
  colleague.git('push', 'origin', 'HEAD:topic');
  await expect(run(ours, { kind: 'push', force: true })).rejects.toMatchObject({
    hint: expect.stringContaining("git remote set-branches --add -- origin 'topic*'"),
  });
  expect(bare.git('rev-parse', 'topic')).toBe(theirs);
});
