// @vitest-environment happy-dom
import '../../testing/page/bridge';
import { screen } from '@testing-library/react';
import { userEvent } from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { subjects } from '../../testing/feature-branch';
import { sandbox } from '../../testing/isolate';
import { draw } from '../../testing/page/draw';
import type { MenuItem } from '../app/menu-item';
import { currentApi } from '../app/window-state';
import { entriesOf } from '../diff/entry';
import { branchMenu } from '../refs/branch-menu';
import { pushStack } from '../refs/stacks';
import { fileItems } from './diff-actions';
import { queueEdit } from './edit-queue';
import { placeBeside, readFold, shift } from './step-edits';

const text = () => expect.poll(() => document.body.textContent, { timeout: 20_000 });

function choose(items: MenuItem[], label: string) {
  const item = items.find((one) => typeof one === 'object' && one.label === label);
  if (typeof item !== 'object' || !('run' in item)) throw new Error(`The menu has no “${label}”.`);
  item.run();
}

test('commits go beside and into a newer one, and none crosses a merge', async () => {
  const repository = sandbox.repository();
  repository.commit('Start');
  repository.git('switch', '--create', 'side');
  repository.commit('Side', { side: 'side' });
  repository.git('switch', 'main');
  repository.git('merge', '--no-ff', '--message', 'Merge', 'side');
  const [a = '', b = '', head = ''] = ['a', 'b', 'c'].map((name) =>
    repository.commit(name, { [name]: name }),
  );
  await draw(repository);

  await expect(queueEdit({ ids: [a], head }, shift(-1))).rejects.toThrow('A merge or a fork is in the way.');
  await queueEdit({ ids: [a, head], head }, placeBeside('above', false));
  expect(subjects(repository).slice(0, 4)).toEqual(['a', 'c', 'b', 'Merge']);
  // These ids are from before that edit.
  await queueEdit({ ids: [b, a], head }, async (api, ids) =>
    (await readFold(api, ids, false)).operationFor(),
  );
  expect(subjects(repository).slice(0, 3)).toEqual(['a', 'c', 'Merge']);
  expect(repository.git('show', '--format=', '--name-only')).toBe('a\nb');
});

test('a stack is pushed, a branch is rebased where it is, and a file comes back from a stash', async () => {
  const remote = sandbox.repository('remote');
  remote.commit('Start', { 'notes.txt': 'notes\n' });
  const repository = sandbox.clone(remote, 'project');
  for (const name of ['lower', 'upper']) {
    repository.git('switch', '--create', name);
    repository.commit(name, { [name]: name });
  }
  repository.git('switch', 'main');
  repository.commit('Release', { release: '1' });
  repository.write({ 'notes.txt': 'stashed\n' }).git('stash');
  const page = await draw(repository);
  const api = currentApi();

  for (const stack of await api('rewrite.stacks', undefined)) pushStack(stack);
  await page.click(/^Approve push/);
  await text().toContain('Done: ');
  expect(remote.git('rev-parse', 'lower', 'upper')).toBe(repository.git('rev-parse', 'lower', 'upper'));

  const lower = (await api('repository.refs', undefined)).find(({ name }) => name === 'lower');
  choose(lower ? branchMenu(lower) : [], `Rebase ${lower?.name} onto another branch…`);
  await userEvent.click(await screen.findByRole('option', { name: /^main/ }));
  await page.click(/^Approve rebase/);
  await text().toContain('Done: Rebase lower');
  expect([subjects(repository, 'lower'), subjects(repository)[0]]).toEqual([
    ['lower', 'Release', 'Start'],
    'Release',
  ]);

  const subject = { kind: 'stash', id: repository.git('rev-parse', 'stash') } as const;
  const entries = entriesOf(await api('diff.outline', { subject, everyFile: true }));
  choose(entries.flatMap(fileItems), 'Restore this version of the file');
  await text().toContain('Done: Restore');
  expect(repository.read('notes.txt')).toBe('stashed\n');
});
