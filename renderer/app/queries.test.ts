// @vitest-environment happy-dom
import '../../testing/page/bridge';
import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { expect, onTestFinished, test, vi } from 'vitest';
import { queryClientOf, refresh } from './queries';

test('a write waits for Git to be read again, but not for the code graph, which follows', async () => {
  const client = new QueryClient();
  const indexing = Promise.withResolvers<void>();
  let state = 'before';
  const watch = (channel: string, ready?: Promise<void>) =>
    new QueryObserver(client, {
      queryKey: [channel],
      meta: { dependsOn: ['index'] },
      async queryFn() {
        const seen = state;
        await ready;
        return seen;
      },
    }).subscribe(() => {});
  watch('repository.status');
  watch('graph.review', indexing.promise);
  state = 'after';

  await refresh(client, ['index']);
  expect(client.getQueryData(['repository.status'])).toBe('after');
  expect(client.getQueryData(['graph.review'])).toBeUndefined();
  indexing.resolve();
  await expect.poll(() => client.getQueryData(['graph.review'])).toBe('after');
});

test('a change is read again, unless the last read started after it', async () => {
  const now = vi.spyOn(Date, 'now').mockReturnValue(1000);
  onTestFinished(() => now.mockRestore());
  const client = queryClientOf(() => {});
  let reads = 0;
  const options = { queryKey: ['refs'], queryFn: async () => ++reads, meta: { dependsOn: ['refs'] } };
  onTestFinished(new QueryObserver(client, options).subscribe(() => {}));

  await refresh(client, ['refs'], 999);
  await refresh(client, ['files']);
  expect(reads).toBe(1);
  await refresh(client, ['refs'], 1000);
  expect(reads).toBe(2);
  await refresh(client);
  expect(reads).toBe(3);

  // The clock is set back.
  now.mockReturnValue(500);
  await refresh(client, ['refs'], 499);
  expect(reads).toBe(4);
});
