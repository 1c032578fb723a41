import { diverged } from '../testing/diverged';
import { changesIn } from './support/changes';
import { expect, test } from './support/fixtures';

test("an archive's hooks run only once they have been shown, and again when one changes", async ({
  sandbox,
  launch,
}) => {
  const project = sandbox.repository();
  project.commit('Start', { 'a.txt': 'a\n' });
  project.write({ 'a.txt': 'b\n' });
  project.script('.git/hooks/post-index-change', 'touch .git/ran');
  project.script('.git/hooks/pre-commit', 'echo "<b>checking</b>"');
  project.git('config', 'gpg.program', './sign');
  const window = await launch(project, { workspace: 'Changes' });
  const { summary, button } = changesIn(window);

  await button('Stage all').click();
  await expect(window.dialog).toContainText(/post-index-change.*pre-commit.*gpg\.program.*\.\/sign/s);
  await window.dialog.getByText('.git/hooks/pre-commit').click();
  await expect(window.dialog.getByText('echo "<b>checking</b>"')).toBeVisible();
  await window.dialog.getByRole('button', { name: 'Cancel' }).click();
  await expect(window.dialog).toBeHidden();
  expect([project.has('.git/ran'), project.git('diff', '--cached')]).toEqual([false, '']);

  await button('Stage all').click();
  await window.dialog.getByRole('button', { name: 'Trust and go on' }).click();
  await summary.fill('Change a');
  await expect(button('Commit 1 file')).toBeEnabled();
  expect(project.has('.git/ran')).toBe(true);

  project.script('.git/hooks/pre-commit', 'touch .git/changed');
  await button('Commit 1 file').click();
  await expect(window.dialog).toContainText('touch .git/changed');
  await expect(window.dialog).not.toContainText('post-index-change');
  await window.dialog.getByRole('button', { name: 'Trust and go on' }).click();
  await expect(summary).toHaveValue('');
  expect([project.has('.git/changed'), project.git('log', '--format=%s')]).toEqual([true, 'Change a\nStart']);
});

test('a rebase that arrived half done shows its exec lines before it goes on', async ({
  sandbox,
  launch,
}) => {
  const project = diverged(sandbox, { base: { a: 'a\n' }, main: { a: 'b\n' }, feature: { a: 'c\n' } });
  project.gitStops('rebase', '--exec', 'touch .git/ran', 'main');
  project.write({ a: 'd\n' }).git('add', 'a');
  const window = await launch(project);
  const banner = window.page.getByRole('region', { name: 'Stopped operation' });
  await banner.getByRole('button', { name: 'Continue' }).click();
  await expect(window.dialog).toContainText(/exec\s*touch \.git\/ran/);
  expect(project.has('.git/ran')).toBe(false);
  await window.dialog.getByRole('button', { name: 'Trust and go on' }).click();
  await expect(banner).toBeHidden();
  await expect.poll(() => project.has('.git/ran')).toBe(true);
});

test('a click that would need no card shows one, if it runs a hook that is new', async ({
  sandbox,
  launch,
}) => {
  const project = diverged(sandbox, { base: { a: 'a\n' }, main: { b: 'b\n' }, feature: { c: 'c\n' } });
  project.script('.git/hooks/post-checkout', 'touch .git/ran');
  const window = await launch(project);
  await window.command('Switch to main');
  await expect(window.dialog).toContainText(/Approving lets these hooks.*post-checkout/);
  await window.dialog.getByText('Read the repository’s new hooks').click();
  await expect(window.dialog).toContainText('touch .git/ran');
  await window.idle();
  expect(project.has('.git/ran')).toBe(false);
  await window.dialog.getByRole('button', { name: /^Approve/ }).click();
  await expect.poll(() => project.has('.git/ran')).toBe(true);
});
