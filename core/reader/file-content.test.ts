import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { openRepository } from '../settings/trust';
import { readFileContent } from './file-content';

test('a large file is held back until it is asked for, and an image is told from other binaries', async () => {
  const repo = sandbox.repository();
  const size = 6 * 1024 ** 2;
  const rev = repo.commit('First', {
    'big.txt': 'x'.repeat(size),
    'a.png': Buffer.of(0, 1),
    'a.bin': Buffer.of(0, 1),
  });
  const repository = await openRepository(repo.root);
  const read = (path: string, evenIfLarge = false) => readFileContent(repository, { path, rev, evenIfLarge });
  expect(await read('big.txt')).toEqual({ kind: 'too_large', size, canShow: true });
  expect((await read('big.txt', true)).kind).toBe('text');
  expect(await read('a.png')).toEqual({ kind: 'image', bytes: Buffer.of(0, 1) });
  expect(await read('a.bin')).toEqual({ kind: 'binary', size: 2 });
  expect(await read('gone.txt')).toEqual({ kind: 'missing' });
});
