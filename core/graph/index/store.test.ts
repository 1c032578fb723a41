import { expect, test, vi } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { openRepository } from '../../settings/trust';
import { skippedFile } from '../parse/parsed';
import { IndexStore } from './store';

test('parse results are stored as time passes, so that quitting loses few', async () => {
  const repository = await openRepository(sandbox.repository().root);
  const store = new IndexStore(repository);
  const clock = vi.spyOn(performance, 'now');
  const missing: number[] = [];
  for (const [key, time] of Object.entries({ a: 0, b: 100, c: 600, d: 700 })) {
    clock.mockReturnValue(time);
    await store.parseOnce(key, async () => skippedFile('minified'));
    missing.push(new IndexStore(repository).countMissing(['a', 'b', 'c', 'd']));
  }
  expect(missing).toEqual([4, 4, 1, 1]);
});
