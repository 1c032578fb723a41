import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { sharedProject } from '../../../testing/shared-project';
import { locateRepository } from '../locate';
import { fetchRemote, fetchUnattended } from './fetch';

test('drops tracking branches that are gone, and never a local tag or branch', async () => {
  const { ours } = sharedProject(sandbox);
  const repository = await locateRepository(ours.root);
  ours.git('update-ref', 'refs/remotes/origin/gone', 'HEAD');
  ours.git('tag', 'mine');
  ours.git('config', 'fetch.pruneTags', 'true');
  await fetchRemote(repository, 'origin');
  expect(ours.git('branch', '--remotes')).not.toContain('gone');
  ours.git('config', '--add', 'remote.origin.fetch', '+refs/tags/*:refs/tags/*');
  await fetchRemote(repository, 'origin');
  expect(ours.git('tag')).toBe('mine');
});

test('keeps them for a user who turned pruning off', async () => {
  const { ours } = sharedProject(sandbox);
  ours.git('update-ref', 'refs/remotes/origin/gone', 'HEAD');
  ours.git('config', 'fetch.prune', 'false');
  await fetchRemote(await locateRepository(ours.root), 'origin');
  expect(ours.git('branch', '--remotes')).toContain('gone');
});

test('an unattended fetch runs no hook, and moves only tracking branches', async () => {
  const { colleague, ours } = sharedProject(sandbox);
  ours.git('tag', 'v1');
  const mine = ours.git('rev-parse', 'v1');
  const theirs = colleague.commit('Theirs');
  colleague.git('tag', 'v1');
  colleague.git('push', 'origin', 'main', 'v1');
  ours.script('.git/hooks/reference-transaction', 'touch ran');
  const repository = await locateRepository(ours.root);
  await fetchUnattended(repository, 'origin', {});
  expect(ours.git('rev-parse', 'origin/main')).toBe(theirs);
  expect([ours.has('ran'), ours.has('.git/FETCH_HEAD')]).toEqual([false, false]);

  ours.git('config', '--add', 'remote.origin.fetch', '+refs/tags/*:refs/tags/*');
  await expect(fetchUnattended(repository, 'origin', {})).rejects.toMatchObject({ code: 'not_allowed' });
  expect(ours.git('rev-parse', 'v1')).toBe(mine);
});

test('runs no program that the repository names before trust', async () => {
  const { ours } = sharedProject(sandbox);
  ours.git('config', 'remote.origin.uploadpack', 'touch ran; git-upload-pack');
  await expect(fetchRemote(await locateRepository(ours.root), 'origin')).rejects.toMatchObject({
    code: 'untrusted',
  });
  expect(ours.has('ran')).toBe(false);
});

test('prunes tags for a user who asked for that, though never in the background', async () => {
  const { ours } = sharedProject(sandbox);
  ours.git('tag', 'mine');
  ours.git('config', 'fetch.prune', 'true');
  ours.git('config', 'fetch.pruneTags', 'true');
  const repository = await locateRepository(ours.root);
  await fetchUnattended(repository, 'origin', {});
  expect(ours.git('tag')).toBe('mine');
  await fetchRemote(repository, 'origin');
  expect(ours.git('tag')).toBe('');
});

test('fetches submodules as configured, unless one of them is not checked out', async () => {
  const { ours } = sharedProject(sandbox);
  const library = sandbox.repository('library');
  const first = library.commit('First');
  ours.git('config', '--global', 'protocol.file.allow', 'always');
  for (const name of ['kept', 'gone']) ours.git('submodule', 'add', library.root, `libs/${name}`);
  ours.commit('Add both');
  const fetched = async () => {
    await fetchRemote(await locateRepository(ours.root), 'origin');
    return ours.git('-C', 'libs/kept', 'rev-parse', 'origin/main');
  };
  const second = library.commit('Second');
  expect(await fetched()).toBe(first);
  ours.git('config', 'fetch.recurseSubmodules', 'true');
  expect(await fetched()).toBe(second);
  library.commit('Third');
  ours.write({ 'libs/gone': null });
  expect(await fetched()).toBe(second);
});
