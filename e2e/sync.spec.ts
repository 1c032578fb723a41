import { serveOverHttp } from '../testing/http-remote';
import { sharedProject } from '../testing/shared-project';
import { expect, test } from './support/fixtures';
import { signIn } from './support/network';
import { approve, cardIn } from './support/plans';

test('the Sync view shows both sides and predicts a conflict, then a rebase and push go through', async ({
  sandbox,
  launch,
}) => {
  const { bare, colleague, ours } = sharedProject(sandbox);
  const theirs = colleague.commit('Their wording', { 'readme.md': 'theirs\n' });
  colleague.git('push');
  ours.commit('My notes', { 'notes.md': 'mine\n' });
  const clashing = ours.commit('My wording', { 'readme.md': 'mine\n' });
  const window = await launch(ours);
  const { page, detail } = window;
  const rebase = detail.getByRole('region', { name: 'Rebase' });

  await page.getByRole('button', { name: 'Sync ↑2' }).click();
  await expect(detail.getByRole('listbox', { name: 'Incoming' })).toContainText('Their wording');
  await expect(detail.getByRole('listbox', { name: 'Outgoing' }).getByRole('option')).toHaveCount(2);
  await expect(rebase).toContainText(`${clashing.slice(0, 7)} will conflict in readme.md`);
  await detail.getByRole('listbox', { name: 'Changed on both sides' }).getByText('readme.md').click();
  await expect(detail).toContainText('theirs');
  await page.keyboard.press('ControlOrMeta+Shift+Y');
  await detail.getByRole('button', { name: 'Explain the difference' }).click();
  await expect(window.assistant).toContainText('Explain the difference between main and origin/main');

  ours.git('reset', '--hard', 'HEAD~');
  await expect(rebase).toContainText('No conflicts');
  await detail.getByLabel('Push after pulling').check();
  await rebase.getByRole('button').click();
  await approve(window);
  await expect(detail).toContainText('Nothing to pull or push');
  expect(bare.git('rev-parse', 'main', 'main~')).toBe(`${ours.git('rev-parse', 'HEAD')}\n${theirs}`);
});

test('a pull fast-forwards at once, and a force-pushed remote is pointed out', async ({
  sandbox,
  launch,
}) => {
  const { colleague, ours } = sharedProject(sandbox);
  const first = colleague.commit('First try', { 'a.txt': 'first\n' });
  colleague.git('push');
  const window = await launch(ours);
  await window.command('Show sync view');
  await expect(window.detail).toContainText('Nothing to pull or push');
  await window.page.keyboard.press('ControlOrMeta+Shift+P');
  await expect(window.notice('Done: ')).toBeVisible();
  expect(ours.git('rev-parse', 'HEAD')).toBe(first);

  colleague.git('commit', '--amend', '--message', 'Second try');
  colleague.git('push', '--force');
  await window.detail.getByRole('button', { name: 'Fetch' }).click();
  await expect(window.detail.getByRole('note')).toContainText('origin/main was force-pushed');
});

test('a branch is published with a login, force-pushed, and a late push is rejected', async ({
  sandbox,
  launch,
}) => {
  const { bare, colleague, ours } = sharedProject(sandbox);
  ours.git('remote', 'set-url', 'origin', (await serveOverHttp(bare)).url);
  ours.git('switch', '--create', 'topic');
  const published = ours.commit('Mine');
  const window = await launch(ours);
  const { page, detail, dialog } = window;

  await window.command('Show sync view');
  await detail.getByRole('button', { name: 'Publish to origin…' }).click();
  await signIn(window, { remember: true });
  await approve(window);
  await expect(detail).toContainText('Nothing to pull or push');
  expect([bare.git('rev-parse', 'topic'), ours.git('rev-parse', '@{upstream}')]).toEqual([
    published,
    published,
  ]);

  ours.git('commit', '--amend', '--allow-empty', '--message', 'Mine, reworded');
  await detail.getByRole('button', { name: 'Force push…' }).click();
  await approve(window);
  await expect(detail).toContainText('Nothing to pull or push');
  expect(bare.git('log', '-1', '--format=%s', 'topic')).toBe('Mine, reworded');

  ours.commit('Too late');
  await expect(detail).toContainText('1 commit to push');
  await page.keyboard.press('ControlOrMeta+P');
  await expect(cardIn(dialog)).toBeVisible();
  colleague.git('pull', 'origin', 'topic');
  const theirs = colleague.commit('Just before');
  colleague.git('push', 'origin', 'HEAD:topic');
  await dialog.getByRole('button', { name: /^Approve/ }).click();
  await expect(page.getByRole('alert').first()).toContainText('Pull them first, then push again.');
  expect(bare.git('rev-parse', 'topic')).toBe(theirs);
});

test("a rebased branch is force-pushed, once someone else's commit has been taken", async ({
  sandbox,
  launch,
}) => {
  const { bare, colleague, ours } = sharedProject(sandbox);
  ours.git('switch', '--create', 'topic', 'origin/main');
  ours.commit('Mine', { 'mine.md': 'mine\n' });
  const window = await launch(ours);
  const { detail, dialog } = window;
  await window.command('Push…');
  await expect(dialog).toContainText('topic follows main on origin');
  await dialog.getByRole('button', { name: 'Push…' }).click();
  await approve(window);
  await expect.poll(() => bare.git('branch', '--list', 'topic')).toContain('topic');

  ours.git('branch', '--set-upstream-to=origin/topic');
  ours.git('commit', '--amend', '--message=Mine, reworded');
  colleague.git('pull', 'origin', 'topic');
  colleague.git('config', 'user.name', 'Bea');
  colleague.commit('Hers', { 'hers.md': 'hers\n' });
  colleague.git('push', 'origin', 'HEAD:topic');
  await window.command('Pull');
  await expect(detail).toContainText('It also has 1 commit by Bea');
  await detail.getByRole('button', { name: 'Force push…' }).click();
  await expect(dialog).toContainText('1 commit by Bea that you never had');
  await dialog.getByRole('button', { name: 'Take that commit first…' }).click();
  await detail.getByRole('button', { name: /^Approve/ }).click();
  await expect.poll(() => ours.has('hers.md')).toBe(true);
  await window.command('Show sync view');
  await window.idle();
  await expect(detail).not.toContainText('It also has');
  await detail.getByRole('button', { name: 'Force push…' }).click();
  await approve(window);
  await expect(detail).toContainText('Nothing to pull or push');
  expect(bare.git('log', '--format=%s', 'topic')).toBe('Hers\nMine, reworded\nBegin');
});
