import { rmSync } from 'node:fs';
import { changesIn } from './support/changes';
import { expect, test, type Window } from './support/fixtures';
import { commitRow } from './support/history';

test('a folder that is not a repository says so, and another can be opened', async ({ sandbox, launch }) => {
  const repository = sandbox.repository('项目 (副本)');
  const window = await launch(sandbox.folder('plain'), { ownProcess: true });
  await expect(window.page.getByRole('alert')).toContainText('is not a Git repository');
  await expect(window.page.getByRole('button', { name: 'Open repository' })).toBeFocused();
  await window.open(sandbox.folder('other').root);
  const failure = window.page.getByText('other is not a Git repository');
  await expect(failure).toBeVisible();

  await window.open(repository.root);
  await expect(window.page).toHaveTitle('项目 (副本) – GitManager');
  await expect(window.history).toBeVisible();
  await expect(failure).toBeHidden();

  await test.step('among more tabs than fit, the open one is in sight', async () => {
    await window.resize(1280, 720);
    for (const name of ['second', 'third', 'fourth', 'fifth']) {
      await window.open(sandbox.repository(name).root);
      await expect(window.page).toHaveTitle(`${name} – GitManager`);
    }
    await window.idle();
    await expect(window.page.getByRole('button', { name: 'Repository: fifth' })).toBeInViewport({
      ratio: 0.95,
    });
  });
});

test('repositories are tabs that remember where you were, through a restart and a missing folder', async ({
  sandbox,
  launch,
}) => {
  const [first, second, third] = ['first', 'second', 'third'].map((name) => sandbox.repository(name));
  first.commit('Older', { 'a.txt': 'older\n' });
  first.commit('Newer', { 'a.txt': 'newer\n' });
  second.write({ 'b.txt': 'unsaved\n' });
  const tabs = ({ page }: Window) => page.getByRole('button', { name: /^Repository: / });
  const before = await launch(first, { ownProcess: true });
  await commitRow(before, 'Older').click();
  await before.open(second.root);
  await expect(before.page).toHaveTitle('second – GitManager');
  await before.show('Changes');
  await changesIn(before).unstaged.click();
  await changesIn(before).summary.fill('Half a thought');
  await before.open(third.root);
  await expect(before.page).toHaveTitle('third – GitManager');
  await tabs(before).last().dragTo(tabs(before).nth(1));
  await expect(tabs(before)).toHaveText(['first', 'third', 'second']);
  await before.page.keyboard.press('ControlOrMeta+PageUp');
  await expect(commitRow(before, 'Older')).toHaveAttribute('aria-selected', 'true');
  await before.app.close();

  rmSync(third.root, { recursive: true });
  const window = await launch();
  const { page } = window;
  await expect(window.detail.getByRole('heading', { name: 'Older' })).toBeVisible();
  await expect(tabs(window).nth(1)).toHaveAccessibleDescription('Its folder is missing.');
  await expect(tabs(window).last()).toHaveAccessibleDescription('It has uncommitted work.');
  await page.keyboard.press('ControlOrMeta+PageDown');
  await expect(window.detail).toContainText('unsaved');
  await expect(changesIn(window).summary).toHaveValue('Half a thought');

  await tabs(window).nth(1).click();
  await window.notice('does not exist').getByRole('button', { name: 'Close its tab' }).click();
  await page.keyboard.press('ControlOrMeta+W');
  await expect(tabs(window)).toHaveText(['first']);
  await page.getByRole('button', { name: 'Open another repository' }).click();
  await expect(page.getByRole('menuitem', { name: /^second/ })).toBeVisible();
  await window.menu('Close repository');
  await page.getByRole('button', { name: 'Remove third from this list' }).click();
  await expect(page.getByRole('button', { name: /^third/ })).toHaveCount(0);
});

test('a dropped folder opens', async ({ sandbox, launch }) => {
  const repository = sandbox.repository('dropped');
  const { page } = await launch();
  const protocol = await page.context().newCDPSession(page);
  const data = { items: [], files: [repository.root], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await protocol.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  }
  await expect(page).toHaveTitle('dropped – GitManager');
});
