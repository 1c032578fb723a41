import { once } from 'node:events';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { openRepository } from '../settings/trust';
import { indexRepository, runQuery } from './client';

test('the worker ends after a large index, and the next one sees a file that was saved meanwhile', async () => {
  const project = sandbox.repository();
  for (let index = 0; index < 300; index++) project.write({ [`m${index}.ts`]: `function f${index}() {}` });
  const repository = await openRepository(project.root);
  const ended = once(process, 'worker').then(([worker]) => once(worker, 'exit'));
  await indexRepository(repository);
  await ended;

  project.write({ 'm7.ts': 'function renamed() {}' });
  const { symbols } = await runQuery(repository, 'findSymbols', { query: 'renamed' });
  expect(symbols).toMatchObject([{ path: 'm7.ts' }]);
});
