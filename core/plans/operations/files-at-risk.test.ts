import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { diverge, run, stateOf, undoLast } from '../../../testing/plans';
import type { Operation } from '../../schemas/operation';

test.each<Operation>([
  { kind: 'rebase', onto: 'main' },
  { kind: 'merge', source: 'main' },
  { kind: 'switch', branch: 'main' },
])('a file that was taken out of the index and ignored is at risk from %j', async (operation) => {
  const { project } = diverge(sandbox.repository());
  project.git('rm', '--cached', 'shared.txt', 'notes.txt');
  project.write({ '.gitignore': '*.txt\n', 'shared.txt': 'my settings\n', 'notes.txt': 'my notes\n' });
  const before = stateOf(project);

  const { preview } = await run(project, operation);

  expect([preview.filesAtRisk, project.read('notes.txt')]).toEqual([['shared.txt'], 'my notes\n']);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});
