import { changesIn } from './support/changes';
import { expect, test } from './support/fixtures';

test('files are staged and committed, with what a terminal staged', async ({ sandbox, launch }) => {
  const project = sandbox.repository();
  const window = await launch(project, { workspace: 'Changes' });
  const { keyboard } = window.page;
  const { staged, unstaged, summary, description, button } = changesIn(window);
  await expect(window.changes).toContainText('No changes');

  project.write({ 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n', '说明 "d".md': 'd\n' });
  await expect(unstaged).toHaveText([/a\.txt/, /b\.txt/, /c\.txt/, /说明 "d"\.md/]);
  await keyboard.press('ControlOrMeta+Shift+A');
  await expect(staged).toHaveCount(4);
  await button('Unstage all').click();
  await expect(unstaged).toHaveCount(4);

  await keyboard.press('ControlOrMeta+1');
  await expect(unstaged.first()).toHaveAttribute('aria-selected', 'true');
  await keyboard.press('Space');
  await keyboard.press('Space');
  await expect(staged).toHaveText([/a\.txt/, /b\.txt/]);
  await staged.last().hover();
  await staged.last().getByTitle('Unstage', { exact: true }).click();
  await expect(staged).toHaveCount(1);

  project.git('add', '说明 "d".md');
  await expect(button('Commit 2 files')).toBeDisabled();
  await keyboard.press('ControlOrMeta+G');
  await keyboard.type('#1 Start\nWhy it starts.');
  await expect(description).toHaveValue('Why it starts.');
  await keyboard.press('ControlOrMeta+Enter');

  await expect(summary).toHaveValue('');
  await expect(staged).toHaveCount(0);
  expect(project.git('log', '--format=%B')).toBe('#1 Start\n\nWhy it starts.');
  expect(project.git('ls-tree', '-z', '--name-only', 'HEAD')).toBe('a.txt\0说明 "d".md\0');
});

test('a hook shows its output as it runs; cancelled or failed, the message stays', async ({
  sandbox,
  launch,
}) => {
  const project = sandbox.repository();
  const start = project.commit('Start');
  project.write({ 'a.txt': 'a\n' }).git('add', '.');
  project.script('.git/hooks/pre-commit', 'echo "checking <b>a.txt</b>"; sleep 600');
  const window = await launch(project, { workspace: 'Changes' });
  const { summary, button } = changesIn(window);

  await summary.fill('Add a');
  await button('Commit 1 file').click();
  await window.dialog.getByRole('button', { name: 'Trust and go on' }).click();
  await expect(window.changes.getByRole('log')).toHaveText('checking <b>a.txt</b>');
  await window.changes.getByRole('form').getByRole('button', { name: 'Cancel' }).click();

  project
    .write({ '.git/hooks/pre-commit': null })
    .script('.git/hooks/pre-commit', 'echo "a.txt:1 is wrong"; exit 3');
  await button('Commit 1 file').click();
  await window.dialog.getByRole('button', { name: 'Trust and go on' }).click();
  await expect(window.changes.getByRole('alert')).toContainText('A hook stopped the commit.');
  await expect(window.changes.getByRole('alert')).toContainText('a.txt:1 is wrong');
  await expect(summary).toHaveValue('Add a');
  expect(project.git('rev-parse', 'HEAD')).toBe(start);

  await button('Commit without hooks').click();
  await expect(summary).toHaveValue('');
  expect(project.git('log', '-1', '--format=%s')).toBe('Add a');
});

test('committing an embedded repository is asked about first', async ({ sandbox, launch }) => {
  const project = sandbox.repository();
  const start = project.commit('Start');
  sandbox.repository('project/vendor').commit('Inner', { 'a.txt': 'a\n' });
  const { page, dialog } = await launch(project, { workspace: 'Changes' });
  await page.getByRole('button', { name: 'Stage all', exact: true }).click();
  await page.getByPlaceholder('Summary').fill('Add vendor');
  await page.getByRole('button', { name: 'Commit 1 file' }).click();
  await expect(dialog).toContainText('vendor is a repository of its own');
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'Commit 1 file' }).click();
  await dialog.getByRole('button', { name: 'Commit anyway' }).click();
  await expect.poll(() => project.git('rev-list', '--skip=1', 'HEAD')).toBe(start);
});
