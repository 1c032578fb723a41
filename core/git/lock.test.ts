import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { openRepository } from '../settings/trust';
import { tryLockFile, tryWithWriteLock, withWriteLock } from './lock';

// The wait for the lock is counted in pauses, which pass quickly here.
vi.mock('node:timers/promises', async (original) => {
  const timers = await original();
  return { ...timers, setTimeout: () => timers.setTimeout(2) };
});

test('a lock that is held for good is waited for aloud, and then refused', async () => {
  const repository = await openRepository(sandbox.repository().root);
  const [held, said] = [tryLockFile(repository, [], 'lock'), []];
  const waiting = withWriteLock(repository, async () => 'ran', { onProgress: (text) => said.push(text) });
  await expect(waiting).rejects.toMatchObject({ code: 'busy', hint: expect.stringContaining('WSL') });
  held.close();
  expect(said).toEqual([expect.stringContaining('Waiting for another')]);
});

test('writes in one process go one at a time, in order, past a failure', async () => {
  const repository = await openRepository(sandbox.repository().root);
  const events: string[] = [];
  const write = (name: string) =>
    withWriteLock(repository, async () => {
      events.push(`${name} starts`);
      expect(await tryWithWriteLock(repository, async () => 'ran')).toBeUndefined();
      events.push(`${name} ends`);
      if (name === 'a') throw new Error('failed');
    });
  const outcomes = await Promise.allSettled([write('a'), write('b')]);
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
  expect(events).toEqual(['a starts', 'a ends', 'b starts', 'b ends']);
});

test('the lock of a killed process is free again', async () => {
  const repository = await openRepository(sandbox.repository().root);
  const holder = `
    const { openRepository } = await import('./core/settings/trust.ts');
    const { withWriteLock } = await import('./core/git/lock.ts');
    await withWriteLock(await openRepository(process.argv[1]), () => new Promise(() => {
      console.log('held');
      process.stdin.resume();
    }));`;
  const args = ['--import', 'tsx', '--input-type=module', '-e', holder, repository.root];
  const other = spawn(process.execPath, args, { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } });
  await once(other.stdout, 'data');
  expect(await tryWithWriteLock(repository, async () => 'ran')).toBeUndefined();

  const waiting = withWriteLock(repository, async () => 'ran');
  other.kill('SIGKILL');
  expect(await waiting).toBe('ran');
});

test('a store that came as a link is refused, and a garbled lock file is replaced', async () => {
  const linked = sandbox.repository('linked');
  symlinkSync(sandbox.folder('elsewhere').root, linked.path('.git/gitmanager'));
  await expect(withWriteLock(await openRepository(linked.root), async () => {})).rejects.toMatchObject({
    code: 'storage_failed',
  });

  const garbled = sandbox.repository('garbled').write({ '.git/gitmanager/lock': 'not a database' });
  expect(await withWriteLock(await openRepository(garbled.root), async () => 'ran')).toBe('ran');
});
