import { gitmanager } from '../testing/command-line';
import { expect, test } from './support/fixtures';
import { shop } from './support/graph';

test('Run now refreshes a repository that moved while it was closed', async ({ sandbox, launch }) => {
  const project = shop(sandbox);
  const notes = sandbox.repository('notes');
  notes.commit('Start', { 'notes.md': 'Notes\n' });
  const window = await launch(project);
  const { page, dialog } = window;
  await expect(page.getByRole('button', { name: 'Graph up to date' })).toBeVisible();
  await window.open(notes.root);
  await expect(page.getByRole('button', { name: 'Repository: notes' })).toBeVisible();
  project.commit('Add refunds', { 'src/refund.ts': 'export function refund() {}\n' });

  await page.getByRole('button', { name: 'Settings' }).click();
  await dialog.getByRole('tab', { name: 'Code graph' }).click();
  await expect(dialog.getByRole('combobox')).toHaveValue('off');
  await dialog.getByRole('combobox').selectOption('cron');
  const cron = dialog.getByRole('textbox', { name: 'Cron schedule' });
  await cron.fill('0 0 31 2 *');
  await cron.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('five fields');
  await cron.fill('30 2 1 7 *');
  await cron.press('Enter');
  await expect(dialog.getByText(/^Next: .*July 1/)).toBeVisible();

  const runs = dialog.locator('summary');
  await dialog.getByRole('button', { name: 'Run now' }).click();
  await expect(runs).toHaveText([/Refreshed: 1$/]);
  await dialog.getByRole('button', { name: 'Run now' }).click();
  await expect(runs).toHaveText([/Unchanged: 1$/, /Refreshed: 1$/]);

  project.commit('Drop refunds', { 'src/refund.ts': null });
  const outside = await gitmanager(sandbox.folder('elsewhere'), ['index', '--all', '--json']);
  expect(outside.json().repositories).toEqual([{ root: project.root, outcome: 'refreshed' }]);
  await expect(runs.first()).toContainText('from the command line');
  await window.idle();
  expect(notes.has('.git/gitmanager/cache')).toBe(false);
});
