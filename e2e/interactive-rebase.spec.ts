import { featureBranch, subjects, uncommittedWork } from '../testing/feature-branch';
import { expect, test } from './support/fixtures';
import { commitMenu } from './support/history';
import { cardIn } from './support/plans';

test('commits are reordered, reworded, squashed and dropped, and the rehearsal follows', async ({
  sandbox,
  launch,
}) => {
  const repository = sandbox.repository();
  repository.commit('Start');
  repository.commit('Add the parser', { 'parser.ts': 'one\n' });
  repository.commit('Extend the parser', { 'parser.ts': 'two\n' });
  repository.commit('Add dcos', { 'docs.md': 'docs\n' });
  repository.commit('Debug', { 'debug.txt': 'debug\n' });
  repository.commit('Add tests', { 'test.ts': 'test\n' });
  repository.commit('fixup! Add dcos', { 'docs.md': 'more docs\n' });
  const window = await launch(repository);
  const { detail, page } = window;
  const steps = detail.getByRole('listbox', { name: 'Steps' }).getByRole('option');
  const step = (subject: string) => steps.filter({ hasText: subject }).last();
  const rehearsal = detail.getByRole('region', { name: 'Rehearsal' });

  await commitMenu(window, 'Add the parser', 'Interactive rebase from here');
  await step('Extend the parser').click();
  await page.keyboard.press('Alt+ArrowDown');
  await expect(rehearsal).toContainText(/Extend the parser” will conflict.*parser\.ts/);
  await page.keyboard.press('Alt+ArrowUp');
  await expect(rehearsal).toContainText('Nothing conflicts');
  await page.keyboard.press('s');
  const combined = detail.getByRole('textbox', { name: 'Combined message' });
  await expect(combined).toHaveValue('Add the parser\n\nExtend the parser');
  await combined.fill('Write the parser\n\n#12 is $(fixed)');

  await step('Add dcos').click();
  await detail.getByRole('button', { name: 'Reword' }).click();
  await detail.getByRole('textbox', { name: 'New message' }).fill('Add docs');
  await detail.getByRole('button', { name: 'Autosquash' }).click();
  await expect(steps.nth(2)).toContainText(/Fixup.*fixup! Add dcos/);
  await step('Add tests').dragTo(steps.last());
  await step('Debug').click();
  await page.keyboard.press('d');
  await expect(rehearsal).toContainText(/no longer be on any branch.*Debug/);
  await expect(rehearsal).toContainText(
    /Squash 2 commits into 1.*Add the parser.*Extend the parser.*Drop 1 commit.*Debug/,
  );

  await rehearsal.getByRole('button', { name: 'Show the resulting diff' }).click();
  await expect(detail).toContainText('debug.txt');
  await page.getByRole('button', { name: 'Back', exact: true }).click();
  await detail.getByRole('button', { name: 'Approve rebase' }).click();
  await expect(window.notice(/^Done: /)).toBeVisible();
  expect(subjects(repository)).toEqual(['Add docs', 'Write the parser', 'Add tests', 'Start']);
  expect(repository.git('log', '-1', '--format=%b', 'HEAD~')).toBe('#12 is $(fixed)');
  expect([repository.read('docs.md'), repository.has('debug.txt')]).toEqual(['more docs\n', false]);
});

test('a card’s steps can be edited, and an edit step pauses for an amend', async ({ sandbox, launch }) => {
  const repository = featureBranch(sandbox);
  const work = uncommittedWork(repository);
  const window = await launch(repository);
  const { detail } = window;

  await commitMenu(window, 'Release', 'Rebase onto this');
  await window.dialog.getByRole('button', { name: 'Edit steps' }).click();
  await detail.getByRole('option', { name: 'Add retries' }).click({ button: 'right' });
  await window.menu(/^Edit/);
  await detail.getByRole('button', { name: 'Approve rebase' }).click();
  const card = cardIn(detail);
  await expect(card).toContainText('so that you can change a commit');

  repository
    .write({ 'retry.ts': 'retry twice\n' })
    .git('commit', '--quiet', '--amend', '--no-edit', 'retry.ts');
  await card.getByRole('button', { name: 'Continue' }).click();
  await expect(window.notice(/^Done: /)).toBeVisible();
  await expect(card).toBeHidden();
  expect(subjects(repository)).toEqual(['Refresh the token', 'Add retries', 'Release', 'Start']);
  expect(repository.git('show', 'HEAD~:retry.ts')).toBe('retry twice');
  expect(uncommittedWork(repository)).toEqual(work);
  await expect(window.page.getByRole('button', { name: 'Activity', exact: true })).toBeVisible();
});

test('a new repository pulls its first commits, and its root commit is reworded', async ({
  sandbox,
  launch,
}) => {
  const remote = sandbox.repository('remote');
  remote.commit('Strat', { 'a.txt': 'a\n' });
  remote.commit('Go on', { 'b.txt': 'b\n' });
  const repository = sandbox.repository();
  repository.git('remote', 'add', 'origin', remote.root);
  const window = await launch(repository);
  const { detail } = window;

  await expect(window.page.getByRole('contentinfo')).toContainText('origin');
  await window.page.keyboard.press('ControlOrMeta+Shift+P');
  await expect(window.page.getByRole('contentinfo').getByRole('button', { name: /^Undo: / })).toBeEnabled();
  await commitMenu(window, 'Strat', 'Interactive rebase from here');
  await expect(detail.getByRole('heading', { name: 'Rebase from the root commit' })).toBeVisible();
  await detail.getByRole('button', { name: 'Reword' }).click();
  await detail.getByRole('textbox', { name: 'New message' }).fill('Start');
  await detail.getByRole('button', { name: 'Approve rebase' }).click();
  await expect(window.notice(/^Done: /)).toBeVisible();
  expect([subjects(repository), subjects(repository, '@{upstream}')]).toEqual([
    ['Go on', 'Start'],
    ['Go on', 'Strat'],
  ]);
});
