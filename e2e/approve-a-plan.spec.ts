import { featureBranch, subjects, uncommittedWork, wholeState } from '../testing/feature-branch';
import { expect, test } from './support/fixtures';
import { commitMenu } from './support/history';
import { approve, approveUntilPause, cardIn, undo } from './support/plans';

test('a rebase is shown, approved, undone and redone, and uncommitted work stays', async ({
  sandbox,
  launch,
}) => {
  const repository = featureBranch(sandbox);
  const [before, work] = [wholeState(repository), uncommittedWork(repository)];
  const window = await launch(repository);
  const card = cardIn(window.dialog);

  await commitMenu(window, 'Release', 'Rebase onto this');
  await expect(card).toContainText('Nothing conflicts');
  await expect(card).toContainText('None of these commits is pushed');
  await expect(card.getByRole('img', { name: /^After: .*feature at “Refresh the token”/ })).toBeVisible();
  await card.getByText('Git commands').click();
  await expect(card).toContainText('git rebase');

  await card.getByRole('button', { name: 'Show the resulting diff' }).click();
  await expect(window.detail).toContainText('release.txt');
  await window.idle();
  expect(wholeState(repository)).toEqual(before);
  await window.page.getByRole('button', { name: 'Back', exact: true }).click();
  await approve(window, window.detail);
  expect(subjects(repository)).toEqual(['Refresh the token', 'Add retries', 'Release', 'Start']);
  expect(uncommittedWork(repository)).toEqual(work);
  const after = wholeState(repository);

  await undo(window, 'Rebase');
  expect(wholeState(repository)).toEqual(before);
  await window.command('Show the journal');
  await window.detail.getByRole('option', { name: /^Rebase/ }).click();
  await expect(cardIn(window.detail).getByRole('status')).toHaveText('undone');

  await expect(window.page.getByRole('button', { name: /^Redo: Rebase/ })).toBeEnabled();
  await window.page.keyboard.press('ControlOrMeta+Shift+Z');
  await expect(window.notice('Redone: Rebase')).toBeVisible();
  expect(wholeState(repository)).toEqual(after);
});

test('a merge that is committed by hand names its branch, and offers the work that was set aside', async ({
  sandbox,
  launch,
}) => {
  const repository = featureBranch(sandbox, { conflicting: true });
  const work = uncommittedWork(repository);
  const window = await launch(repository);
  await commitMenu(window, 'Release', /^Merge/);
  await approveUntilPause(window);
  await expect(window.page.getByText('Your uncommitted work is set aside.')).toBeVisible();
  repository.write({ 'client.ts': 'both\n' }).git('commit', '--all', '--no-edit');

  const banner = window.page.getByRole('alert').filter({ hasText: 'still set aside' });
  await banner.getByRole('button', { name: 'Give my work back' }).click();
  await expect(window.notice('Done: Merge')).toBeVisible();
  await expect(banner).toHaveCount(0);
  expect(subjects(repository)[0]).toBe("Merge branch 'main' into feature");
  expect(uncommittedWork(repository)).toEqual(work);
});

test('reverting a merge asks which parent', async ({ sandbox, launch }) => {
  const repository = featureBranch(sandbox);
  repository.commit('Keep notes');
  repository.git('merge', '--quiet', '--message=Bring in the release', 'main');
  const window = await launch(repository);

  await commitMenu(window, 'Bring in the release', 'Revert');
  await expect(window.dialog.getByRole('radio', { name: /Keep notes/ })).toBeChecked();
  await window.dialog.getByRole('radio', { name: /Release/ }).check();
  await window.dialog.getByRole('button', { name: 'Rehearse' }).click();
  await approve(window);
  expect(repository.git('rev-parse', 'HEAD^{tree}')).toBe(repository.git('rev-parse', 'main^{tree}'));
});
