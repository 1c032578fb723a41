import { sharedProject } from '../testing/shared-project';
import { expect, test } from './support/fixtures';
import { openRowMenu } from './support/network';

test('a tag is pushed, and a remote branch is deleted only as it was seen', async ({ sandbox, launch }) => {
  const { bare, colleague, ours } = sharedProject(sandbox);
  colleague.git('push', 'origin', 'HEAD:refs/heads/topic');
  ours.git('fetch');
  ours.git('tag', '-m', 'First release', 'v1');
  const unseen = colleague.commit('Not seen yet');
  colleague.git('push', 'origin', 'HEAD:refs/heads/topic');
  const window = await launch(ours);
  const { dialog } = window;

  await openRowMenu(window, 'Tags', 'v1');
  await window.menu('Push to remote…');
  await dialog.getByRole('button', { name: 'Push tag' }).click();
  await expect(window.notice('Pushed v1 to origin')).toBeVisible();
  expect(bare.git('rev-parse', 'v1')).toBe(ours.git('rev-parse', 'v1'));

  async function deleteTopic() {
    await openRowMenu(window, 'Branches', 'origin/topic');
    await window.menu('Delete from remote…');
    await dialog.getByRole('button', { name: 'Delete from origin' }).click();
  }
  ours.write({ 'gitmanager.yaml': 'protectedBranches: [topic]' });
  await deleteTopic();
  await expect(dialog.getByRole('alert')).toContainText('gitmanager.yaml protects topic');
  ours.write({ 'gitmanager.yaml': null });
  await dialog.getByRole('button', { name: 'Delete from origin' }).click();
  await expect(dialog.getByRole('alert')).toContainText('is not what you last saw');
  expect(bare.git('rev-parse', 'topic')).toBe(unseen);
  await dialog.getByRole('button', { name: 'Cancel' }).click();

  await window.command('Fetch');
  await expect(window.history).toContainText('Not seen yet');
  await deleteTopic();
  await expect(window.notice('Deleted topic from origin')).toBeVisible();
  expect(bare.git('branch', '--list', 'topic')).toBe('');
  await window.notice('Push it back').getByRole('button', { name: 'Push it back' }).click();
  await expect(window.notice('Pushed topic to origin')).toBeVisible();
  expect(bare.git('rev-parse', 'topic')).toBe(unseen);
});

test('a remote is renamed without showing its password, then removed', async ({ sandbox, launch }) => {
  const { ours } = sharedProject(sandbox);
  const url = 'http://ada:hunter2@127.0.0.1/project.git';
  ours.git('remote', 'add', 'team', url);
  const window = await launch(ours);
  const { dialog, page } = window;

  await openRowMenu(window, 'Remotes', 'team');
  await window.menu('Edit…');
  await dialog.getByLabel('Name').fill('origin');
  await window.idle();
  expect(await page.content()).not.toContain('hunter2');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('There is a remote named origin already.');
  await dialog.getByLabel('Name').fill('company');
  await page.keyboard.press('Enter');

  await openRowMenu(window, 'Remotes', 'company');
  expect(ours.git('remote', 'get-url', 'company')).toBe(url);
  await window.menu('Remove…');
  await dialog.getByRole('button', { name: 'Remove remote' }).click();
  await expect.poll(() => ours.git('remote')).toBe('origin');
});

test('a pull request is checked out by its number', async ({ sandbox, launch }) => {
  const { colleague, ours } = sharedProject(sandbox);
  const proposed = colleague.commit('Proposed', { 'new.txt': 'proposed\n' });
  colleague.git('push', 'origin', 'HEAD:refs/pull/42/head');
  const window = await launch(ours);
  const { dialog, page } = window;

  await window.command('Check out a pull request…');
  await dialog.getByLabel('Number or link').fill('4');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('origin has no pull request 4.');
  await dialog.getByLabel('Number or link').fill('#42');
  await page.keyboard.press('Enter');
  await expect(window.notice('Done: ')).toBeVisible();
  expect(ours.git('branch', '--show-current')).toBe('pr-42');
  expect(ours.git('rev-parse', 'HEAD')).toBe(proposed);
});

test('a submodule is checked out, and an update stops short of its edits', async ({ sandbox, launch }) => {
  const library = sandbox.repository('library');
  library.git('config', '--global', 'protocol.file.allow', 'always');
  library.commit('One', { 'a.txt': 'one' });
  const source = sandbox.repository('source');
  source.git('submodule', 'add', library.root, 'vendor');
  source.commit('Add the library');
  const parent = sandbox.clone(source, 'parent');
  const window = await launch(parent);

  await openRowMenu(window, 'Submodules', 'vendor not checked out');
  await window.menu(/^Update to/);
  await expect(window.notice('Submodules updated')).toBeVisible();
  expect(parent.read('vendor/a.txt')).toBe('one');

  parent.write({ 'vendor/a.txt': 'mine' });
  parent.git('update-index', '--cacheinfo', `160000,${library.commit('Two', { 'a.txt': 'two' })},vendor`);
  await openRowMenu(window, 'Submodules', 'vendor other commit');
  await window.menu('Update all submodules');
  await expect(window.notice('would overwrite your work')).toBeVisible();
  expect(parent.read('vendor/a.txt')).toBe('mine');
});
