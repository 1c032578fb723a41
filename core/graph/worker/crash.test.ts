import { once } from 'node:events';
import { expect, test } from 'vitest';
import { smallProject } from '../../../testing/assistant';
import { tool } from '../../../testing/tools';
import { openRepository } from '../../settings/trust';
import { indexRepository } from '../client';

test("when the graph's thread dies, the query under way says so, and the next one is answered", async () => {
  const project = smallProject();
  const repository = await openRepository(project.root);
  const started = once(process, 'worker');
  const interrupted = indexRepository(repository).catch((error) => error);
  const [worker] = await started;
  await worker.terminate();

  expect((await interrupted).message).toContain('The code graph stopped');
  expect((await tool(project, 'find_symbol', { query: 'LoginService' })).symbols).toMatchObject([
    { path: 'src/auth.ts' },
  ]);
});
