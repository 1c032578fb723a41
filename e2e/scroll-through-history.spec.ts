import { importCommits, straightHistory } from '../testing/import-commits';
import { expect, test } from './support/fixtures';
import { heldGit } from './support/held-git';
import { commitRow, commitRows, subjectsIn } from './support/history';

test('a long history shows before it is walked, reaches its end, and holds still as commits arrive', async ({
  sandbox,
  launch,
}) => {
  const repository = sandbox.repository();
  importCommits(repository, straightHistory(3000));
  const walk = heldGit(sandbox, 'rev-list --date-order');
  const window = await launch(repository, walk);
  const { page } = window;
  await expect(commitRow(window, 'Commit 3000')).toHaveAttribute('aria-selected', 'true');
  await expect.poll(walk.isRunning).toBe(true);

  walk.release();
  await expect(commitRows(window).first()).toHaveAttribute('aria-setsize', '3000');
  await expect.poll(walk.isRunning).toBe(false);
  await page.keyboard.press('ControlOrMeta+2');
  await page.keyboard.press('End');
  await expect(commitRow(window, 'Commit 1')).toBeInViewport();

  await expect(async () => {
    await window.history
      .getByRole('listbox', { name: 'Commits' })
      .evaluate((list) => list.scrollTo(0, 1500 * 24));
    await expect(commitRow(window, 'Commit 1495')).toBeInViewport({ timeout: 2000 });
  }).toPass();
  const place = await commitRow(window, 'Commit 1495').boundingBox();
  repository.commit('From a terminal');
  repository.commit('And another');
  await expect(commitRows(window).first()).toHaveAttribute('aria-setsize', '3002');
  await expect.poll(() => commitRow(window, 'Commit 1495').boundingBox()).toEqual(place);

  await page.keyboard.press('ArrowUp');
  await expect(commitRow(window, 'Commit 2')).toHaveAttribute('aria-selected', 'true');
  await window.command('Go to the current commit');
  await expect(commitRow(window, 'And another')).toBeInViewport();
});

test('branches, tags and a detached HEAD are labelled, and History narrows to one branch', async ({
  sandbox,
  launch,
}) => {
  const repository = sandbox.repository('project', '--object-format=sha256');
  const window = await launch(repository);
  await expect(window.history).toContainText('No commits yet');

  const html = '<img src=x onerror=alert(1)> {{name}}';
  repository.commit(html, { HEAD: 'a file\n' });
  repository.git('tag', '--annotate', '--message=First', 'v1');
  repository.git('switch', '--create', 'side');
  repository.commit('On the side');
  repository.git('switch', '--detach', 'main');
  repository.commit('On no branch');
  await expect(subjectsIn(window)).toHaveText(['On no branch', 'On the side', html]);
  await expect(commitRows(window)).toContainText(['HEAD', 'side', /main.*v1/]);
  await window.idle();
  await expect(window.history.locator('img')).toHaveCount(0);

  const scope = window.history.getByRole('button', { name: /^Showing/ });
  await scope.click();
  await window.menu('Current branch');
  await expect(subjectsIn(window)).toHaveText(['On no branch', html]);
  await scope.click();
  await window.menu('side');
  await expect(subjectsIn(window)).toHaveText(['On the side', html]);

  repository.git('branch', '--delete', '--force', 'side');
  await expect(window.history.getByRole('alert')).toContainText('No commit is named');
  await window.history.getByRole('button', { name: 'Back to the whole history' }).click();
  await expect(subjectsIn(window)).toHaveText(['On no branch', html]);
});
