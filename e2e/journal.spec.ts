import { featureBranch, subjects, wholeState } from '../testing/feature-branch';
import { expect, test } from './support/fixtures';
import { commitMenu, commitRow } from './support/history';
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

test('straight after a commit, the undo key takes it back', async ({ sandbox, launch }) => {
  const repository = sandbox.repository();
  repository.commit('Start', { a: 'a\n' });
  repository.write({ a: 'b\n' }).git('add', 'a');
  const window = await launch(repository, { workspace: 'Changes' });
  const { page, changes } = window;
  await expect(changes.getByRole('button', { name: 'Commit 1 file' })).toBeVisible();
  await changes.getByLabel('Summary').fill('Mine');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(window.notice('Committed')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+Z');
  await expect(window.notice('Undone: Commit')).toBeVisible();
  expect(subjects(repository)).toEqual(['Start']);
});
