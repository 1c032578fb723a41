import { readdirSync } from 'node:fs';
import { diverged } from '../testing/diverged';
import type { TestRepository } from '../testing/sandbox';
import { expect, test, type Window } from './support/fixtures';
import { commitMenu } from './support/history';

const middle = 'a\nb\nc\nd\ne\nf\ng\nh\n';

function storedDrafts(project: TestRepository): string {
  const folder = '.git/gitmanager/drafts';
  const names = project.has(folder) ? readdirSync(project.path(folder)) : [];
  return names.flatMap((name) => (name.endsWith('.json') ? project.read(`${folder}/${name}`) : [])).join();
}

async function kill({ app }: Window) {
  const closed = app.waitForEvent('close');
  app.process().kill('SIGKILL');
  await closed;
}

test('choices in a conflict outlive another repository and a kill, and our side stays whole', async ({
  sandbox,
  launch,
}) => {
  const text = (top: string, bottom: string) => `${top}\n${middle}${bottom}`;
  const ours = text('Setup\n=======\nsee below', 'last on feature');
  const project = diverged(sandbox, {
    base: { 'guide.md': text('top', 'last') },
    main: { 'guide.md': text('top on main', 'last on main') },
    feature: { 'guide.md': ours },
  });
  project.gitStops('merge', 'main');
  const other = sandbox.repository('other');
  const expectConflict = ({ detail }: Window, left: string) =>
    expect(detail.getByRole('status')).toContainText(`1 of ${left}`);

  const first = await launch(project, { ownProcess: true });
  await first.page.getByRole('button', { name: 'Resolve conflicts' }).click();
  await expectConflict(first, '2');
  await first.detail.getByRole('button', { name: 'Take feature' }).click();
  await first.open(other.root);
  await expect(first.page).toHaveTitle(/^other/);
  await first.open(project.root);
  await expectConflict(first, '1');
  await kill(first);

  const window = await launch(project);
  await expectConflict(window, '1');
  await window.detail.getByRole('button', { name: 'Take feature' }).click();
  await window.detail.getByRole('button', { name: 'Mark resolved' }).click();
  const summary = window.changes.getByLabel('Summary');
  await expect(summary).toHaveValue("Merge branch 'main' into feature");
  await summary.fill('Bring in the guide');
  await window.page.getByRole('button', { name: 'Continue' }).click();
  await expect(window.history).toContainText('Bring in the guide');
  await window.show('Changes');
  await expect(summary).toHaveValue('');
  expect(project.git('log', '-1', '--format=%s')).toBe('Bring in the guide');
  expect(project.gitBytes(['show', 'HEAD:guide.md']).toString()).toBe(ours);
  expect(storedDrafts(project)).not.toContain('see below');
});

test('rebase steps outlive a kill, and the banner keeps their base while a commit is split', async ({
  sandbox,
  launch,
}) => {
  const project = sandbox.repository();
  const base = project.commit('Start', { a: 'a\n' });
  project.commit('Two files', { b: 'b\n', c: 'c\n' });
  const first = await launch(project, { ownProcess: true });
  await commitMenu(first, 'Two files', 'Interactive rebase from here');
  await first.detail.getByRole('button', { name: 'Edit', exact: true }).click();
  await expect.poll(() => storedDrafts(project)).toContain('"edit"');
  await kill(first);

  const window = await launch(project);
  await expect(window.detail.getByRole('option', { name: /^Edit.*Two files/ })).toBeVisible();
  await window.detail.getByRole('button', { name: /^Approve/ }).click();
  const banner = window.page.getByRole('region', { name: 'Stopped operation' });
  await expect(banner).toContainText('stopped for you to edit');
  project.git('reset', 'HEAD^');
  project.commit('One file', { c: null });
  await expect(window.history.getByRole('option', { name: 'One file' })).toBeVisible();
  await expect(banner).toContainText(`Rebasing onto ${base.slice(0, 7)}`);
});
