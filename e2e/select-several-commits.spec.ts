import type { Sandbox } from '../testing/sandbox';
import { expect, test } from './support/fixtures';
import { commitMenu, commitRow } from './support/history';
import { approve } from './support/plans';

function forked(sandbox: Sandbox) {
  const repository = sandbox.repository();
  repository.commit('Base', { 'count.txt': '0\n' });
  repository.git('switch', '--create', 'feature');
  repository.commit('One', { 'count.txt': '1\n', 'one.txt': 'one\n' });
  repository.commit('Two', { 'count.txt': '2\n', 'two.txt': 'two\n' });
  repository.git('switch', 'main');
  repository.commit('Meanwhile', { 'main.txt': 'main\n' });
  return repository;
}

test('two commits, a run of commits and two branches are compared, and a branch is reviewed', async ({
  sandbox,
  launch,
}) => {
  const repository = forked(sandbox);
  const window = await launch(repository);
  const { detail, dialog, page } = window;
  const showsFilesOf = (range: string) =>
    expect
      .poll(() => detail.getByRole('article').locator('.path-label .name').allTextContents())
      .toEqual(repository.git('diff', '--name-only', range).split('\n'));

  await commitRow(window, 'Two').click();
  await commitRow(window, 'One').click({ modifiers: ['Shift'] });
  await showsFilesOf('feature~2..feature');
  await commitRow(window, 'Meanwhile').click();
  await commitRow(window, 'One').click({ modifiers: ['ControlOrMeta'] });
  await showsFilesOf('feature~1..main');
  await expect(
    window.history.getByRole('listbox', { name: 'Commits' }).getByRole('option', { selected: true }),
  ).toHaveCount(2);

  await page.keyboard.press('ControlOrMeta+Shift+C');
  await dialog.getByLabel('From', { exact: true }).fill('main');
  await dialog.getByLabel('To', { exact: true }).fill('faeture');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('No commit is named faeture.');
  await dialog.getByLabel('To', { exact: true }).fill('feature');
  await dialog.getByRole('button', { name: 'Compare' }).click();
  await expect(detail).toContainText('From main to feature');
  await showsFilesOf('main..feature');

  await commitMenu(window, 'Two', 'Branch feature', /^Review/);
  await expect(window.review).toContainText(/^feature.*against main/);
  await showsFilesOf('main...feature');
  await expect(window.review).toContainText('0 of 3 viewed');
});

test('several commits are cherry-picked oldest first, and reverted newest first', async ({
  sandbox,
  launch,
}) => {
  const repository = forked(sandbox);
  const window = await launch(repository);
  const subjects = () => repository.git('log', '--format=%s', '-2').split('\n');

  await commitRow(window, 'Two').click();
  await window.page.keyboard.press('Shift+ArrowDown');
  await commitMenu(window, 'One', 'Cherry-pick 2 commits');
  await approve(window);
  await expect.poll(subjects).toEqual(['Two', 'One']);

  await expect(commitRow(window, 'One')).toHaveCount(2);
  await commitRow(window, 'One').first().click();
  await window.page.keyboard.press('Shift+ArrowUp');
  await window.page.keyboard.press('Shift+F10');
  await window.menu('Revert 2 commits');
  await approve(window);
  await expect.poll(subjects).toEqual(['Revert "One"', 'Revert "Two"']);
  expect(repository.read('count.txt')).toBe('0\n');
});
