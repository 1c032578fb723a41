import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { sharedProject } from '../../../testing/shared-project';
import { locateRepository } from '../locate';
import { withWriteLock } from '../lock';
import { addRemote, editRemote, listRemotes, removeRemote } from './remote';
import { parseRemoteUrl } from './remote-url';

test('remotes are added, renamed, moved and removed, and listed without a password', async () => {
  const { bare, ours } = sharedProject(sandbox);
  const repository = await locateRepository(ours.root);
  for (const password of ['a/b c"d', 'secret']) {
    ours.git('remote', 'set-url', 'origin', `http://ada:${password}@127.0.0.1/x`);
    expect(await listRemotes(repository)).toMatchObject([{ url: 'http://***@127.0.0.1/x' }]);
  }
  await withWriteLock(repository, async (lock) => {
    await addRemote(lock, 'team/a.b', parseRemoteUrl('/old'));
    await editRemote(lock, 'team/a.b', 'team/a.b', parseRemoteUrl(bare.root));
    await editRemote(lock, 'origin', 'upstream', null);
    expect(await listRemotes(repository)).toMatchObject([
      { name: 'upstream', url: 'http://***@127.0.0.1/x' },
      { name: 'team/a.b', url: bare.root },
    ]);
    expect(ours.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('upstream/main');
    await removeRemote(lock, 'upstream');
  });
  expect(ours.git('remote')).toBe('team/a.b');
});

test.each(['', '--mirror', 'a b', 'a..b', 'origin'])('%j is refused as a new name', async (name) => {
  const { ours } = sharedProject(sandbox);
  await expect(
    withWriteLock(await locateRepository(ours.root), (lock) => addRemote(lock, name, parseRemoteUrl('/x'))),
  ).rejects.toMatchObject({ code: 'invalid_argument' });
});
