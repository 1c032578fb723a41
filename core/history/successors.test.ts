import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { openRepository } from '../settings/trust';
import { findSuccessors } from './successors';

test('a commit is followed through a reorder and a rewording, and a dropped one leads to the one below', async () => {
  const project = sandbox.repository();
  const start = project.commit('Start');
  const [first = '', second = '', dropped = '', last = ''] = ['a', 'b', 'c', 'd'].map((name) =>
    project.commit(name, { [name]: name }),
  );
  project.git('reset', '--hard', start);
  project.git('cherry-pick', second, first, last);
  project.git('commit', '--amend', '--message', 'reworded');
  const [after = '', copyOfFirst, copyOfSecond] = project.git('rev-list', 'HEAD').split('\n');
  const repository = await openRepository(project.root);

  expect(await findSuccessors(repository, { before: last, after })).toEqual({
    [first]: { id: copyOfFirst, isCopy: true },
    [second]: { id: copyOfSecond, isCopy: true },
    [dropped]: { id: copyOfSecond, isCopy: false },
    [last]: { id: after, isCopy: true },
  });
  expect(await findSuccessors(repository, { before: start, after })).toEqual({});
});
