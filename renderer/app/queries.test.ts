// @vitest-environment happy-dom
import '../../testing/page/bridge';
import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { expect, test } from 'vitest';
import { refresh } from './queries';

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
