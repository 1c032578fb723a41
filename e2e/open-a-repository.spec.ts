import { rmSync } from 'node:fs';
import { expect, test } from './support/fixtures';

test('a folder that is not a repository says so, and another can be opened', async ({ sandbox, launch }) => {
  const repository = sandbox.repository('项目 (副本)');
  const window = await launch(sandbox.folder('plain'), { ownProcess: true });
  await expect(window.page.getByRole('alert')).toContainText('is not a Git repository');

  await window.open(repository.root);
  await expect(window.page).toHaveTitle('项目 (副本) – GitManager');
  await expect(window.history).toBeVisible();
});

test('recent repositories can be picked, and a deleted one is explained', async ({ sandbox, launch }) => {
  const [first, second] = [sandbox.repository('first'), sandbox.repository('second')];
  const window = await launch(first);
  const { page } = window;
  await window.open(second.root);
  await page.getByRole('button', { name: 'Repository: second' }).click();
  await window.menu(/^first/);
  await expect(page).toHaveTitle('first – GitManager');

  rmSync(second.root, { recursive: true });
  await window.command('Close repository');
  await page.getByRole('button', { name: /^second/ }).click();
  await expect(window.notice('does not exist')).toBeVisible();
  await page.getByRole('button', { name: 'Remove second from this list' }).click();
  await expect(page.getByRole('button', { name: /^second/ })).toHaveCount(0);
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
