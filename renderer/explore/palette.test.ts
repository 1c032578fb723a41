// @vitest-environment happy-dom
import '../../testing/page/bridge';
import '../../electron/handlers/explore';
import '../refs/register';
import './register';
import { screen } from '@testing-library/react';
import { userEvent } from '@testing-library/user-event';
import { createElement } from 'react';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { draw } from '../../testing/page/draw';
import { useCommand } from '../app/commands';
import { currentView } from '../app/navigation';
import { Palette } from '../window/Palette';
import { ExplorePane } from './ExplorePane';
import { useExplore } from './state';

const options = () =>
  expect.poll(() => screen.queryAllByRole('option').map(({ textContent }) => textContent), {
    timeout: 20_000,
  });

function Commands() {
  useCommand({ id: 'all', title: 'Refunds: undo all', menu: 'repository', run() {} });
  useCommand({ id: 'one', title: 'Refunds…', menu: 'repository', run() {} });
  return null;
}

test('the palette finds a word in every kind of thing, and a first character keeps to one kind', async () => {
  const project = sandbox.repository();
  const id = project.commit('Add refunds', { 'src/refund.ts': '\nexport function refundAll() {}\n' });
  project.git('branch', 'refund-fix');
  project.write({ 'refunds.txt': 'Not tracked.\n' });
  await draw(project, ExplorePane, Commands, () => createElement(Palette, { onClose() {} }));
  const field = await screen.findByRole('combobox');
  const commit = expect.stringContaining(`Add refunds ${id.slice(0, 7)}`);

  await userEvent.type(field, 'refund');
  await options().toEqual([
    'refund.ts src/refund.ts',
    'refunds.txt refunds.txt',
    'Refunds: undo all ',
    'Refunds… ',
    'Switch to refund-fix ',
    'refundAll src/refund.ts:2',
    'Go to refund-fix ',
    commit,
  ]);

  // A command that is typed in full stays before a file of the same name.
  await userEvent.type(field, 's');
  await options().toEqual(['Refunds… ', 'Refunds: undo all ', 'refunds.txt refunds.txt', commit]);

  await userEvent.type(field, '#', { initialSelectionStart: 0, initialSelectionEnd: 0 });
  await options().toEqual([commit]);
  await userEvent.clear(field);
  await userEvent.type(field, '@rfall');
  await options().toEqual(['refundAll src/refund.ts:2']);
  await userEvent.keyboard('{Enter}');
  await expect
    .poll(() => currentView('explore'))
    .toEqual({ kind: 'file', path: 'src/refund.ts', line: 2, word: 'refundAll' });
});

test('Enter waits for the results of a search only while the keyboard stays in its field', async () => {
  await draw(sandbox.repository(), ExplorePane);
  const field = await screen.findByRole('searchbox');
  await userEvent.type(field, 'nowhere{Enter}');
  expect(useExplore.getState().entered).toBe('nowhere');
  await userEvent.tab();
  expect(useExplore.getState().entered).toBeUndefined();
});
