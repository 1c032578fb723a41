import { featureBranch, subjects, wholeState } from '../testing/feature-branch';
import { changesIn } from './support/changes';
import { expect, test } from './support/fixtures';
import { commitMenu, commitRow } from './support/history';
import { statusBar } from './support/network';
import { approve } from './support/plans';

test('the journal gives one file back, goes back several operations, and forgets', async ({
  sandbox,
  launch,
}) => {
  const repository = featureBranch(sandbox);
  const before = wholeState(repository);
  const window = await launch(repository);
  const { page, dialog, detail } = window;
  await commitMenu(window, 'Add retries', 'Reset to here', 'Hard');
  await approve(window);
  await expect(commitRow(window, 'Refresh the token')).toHaveCount(0);
  await commitMenu(window, 'Release', 'Cherry-pick');
  await approve(window);

  await page.keyboard.press('ControlOrMeta+Shift+J');
  const entries = detail.getByRole('listbox', { name: 'Activity' }).getByRole('option');
  await expect(entries).toHaveText([/Cherry-pick/, /Reset/]);
  await expect(detail).toContainText(/\d KB of 2\.0 GB/);
  await entries.last().click();
  await detail.getByRole('option', { name: 'notes.txt' }).dblclick();
  await dialog.getByRole('button', { name: 'Restore' }).click();
  await expect(window.notice('Restored notes.txt')).toBeVisible();
  expect(repository.read('notes.txt')).toBe('staged\nthen edited\r\n');
  expect(subjects(repository)).toEqual(['Release', 'Add retries', 'Start']);

  await detail.getByRole('button', { name: 'Go back to before this' }).click();
  await expect(dialog).toContainText('3 operations are undone');
  await dialog.getByRole('button', { name: 'Go back' }).click();
  await expect(window.notice('Went back to before: Reset')).toBeVisible();
  expect(wholeState(repository)).toEqual(before);

  await expect(entries).toHaveCount(4);
  await detail.getByRole('button', { name: 'Forget' }).click();
  await dialog.getByRole('button', { name: 'Forget for good' }).click();
  await expect(entries).toHaveCount(3);
  expect(wholeState(repository)).toEqual(before);
});

test('the undo key takes back the last thing done, and a commit’s message returns', async ({
  sandbox,
  launch,
}) => {
  const repository = sandbox.repository();
  repository.commit('Start', { a: 'a\n' });
  repository.write({ a: 'b\n', other: 'other\n' }).git('add', 'a');
  const window = await launch(repository, { workspace: 'Changes' });
  const { keyboard } = window.page;
  const { summary, description, button } = changesIn(window);
  await expect(button('Commit 1 file')).toBeVisible();
  await summary.fill('Mine');
  await keyboard.press('ControlOrMeta+Enter');
  await expect(statusBar(window)).toContainText('Undo: Commit “Mine”');
  await expect(button('Commit')).toBeDisabled();

  await keyboard.press('ControlOrMeta+Shift+A');
  await keyboard.press('ControlOrMeta+Z');
  await expect(window.notice('Undone: Stage all changes')).toBeVisible();
  expect([subjects(repository), repository.git('status', '--short')]).toEqual([
    ['Mine', 'Start'],
    '?? other',
  ]);
  await keyboard.press('ControlOrMeta+Z');
  await expect(window.notice('Undone: Commit')).toBeVisible();
  expect(subjects(repository)).toEqual(['Start']);
  await expect(summary).toHaveValue('Mine');

  await keyboard.press('ControlOrMeta+Shift+Z');
  await expect(summary).toHaveValue('');
  await summary.fill('Next');
  await statusBar(window).getByRole('button', { name: 'Undo: Commit' }).click();
  await expect(button('Use it')).toBeVisible();
  await expect(summary).toHaveValue('Next');
  await button('Use it').click();
  await expect(summary).toHaveValue('Mine');
  await expect(description).toHaveValue('Next');
});
