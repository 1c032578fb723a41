import { subjects } from '../testing/feature-branch';
import { expectNoSeriousFault } from './support/accessibility';
import { expect, test } from './support/fixtures';
import { commitMenu, commitRow, commitRows } from './support/history';
import { approve } from './support/plans';

const numbered = (changes: Record<number, string> = {}) =>
  Array.from({ length: 30 }, (_, index) => `${changes[index + 1] ?? `line ${index + 1}`}\n`).join('');

test('commits are edited in History by key, menu and dragging, and the selection follows', async ({
  sandbox,
  launch,
}) => {
  const repository = sandbox.repository();
  repository.commit('Start', { 'list.txt': numbered() });
  repository.git('branch', 'other');
  repository.git('switch', '--create', 'feature');
  for (const name of ['A', 'B', 'C', 'D', 'E']) repository.commit(name, { [`${name}.txt`]: `${name}\n` });
  repository.commit('List', { 'list.txt': numbered({ 2: 'second', 28: 'last but two' }) });
  const window = await launch(repository);
  const { page, dialog } = window;
  const selected = commitRows(window)
    .and(page.getByRole('option', { selected: true }))
    .locator('.subject');
  async function expectBranch(order: string, ...picked: string[]) {
    await expect.poll(() => subjects(repository).join(' ')).toBe(`${order} Start`);
    await window.idle();
    await expect(selected).toHaveText(picked);
  }

  await commitRow(window, 'B').click();
  await page.keyboard.press('r');
  await expect(dialog.getByRole('textbox')).toBeFocused();
  await page.keyboard.type('ad');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expectBranch('List E D C Bad A', 'Bad');
  // The second key does not wait for the first edit.
  await page.keyboard.press('ControlOrMeta+ArrowUp');
  await page.keyboard.press('ControlOrMeta+ArrowUp');
  await expectBranch('List E Bad D C A', 'Bad');
  await page.keyboard.press('d');
  await page.keyboard.press('d');
  await expectBranch('List E D C A', 'D');
  await window
    .notice(/^Done: /)
    .getByRole('button', { name: 'Undo' })
    .click();
  await expectBranch('List E Bad D C A', 'D');

  await commitRow(window, 'Bad').dragTo(commitRow(window, 'A'));
  await window.menu('Fix up this commit');
  await expectBranch('List E D C A', 'D');
  await commitRow(window, 'C').click({ modifiers: ['Shift'] });
  await page.keyboard.press('s');
  await expect(dialog.getByRole('textbox')).toHaveValue('C\n\nD');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expectBranch('List E C A', 'C');
  repository.write({ 'C.txt': 'amended\n' }).git('add', 'C.txt');
  await commitMenu(window, 'C', 'Amend with the staged changes');
  await expect.poll(() => repository.git('show', 'HEAD~2:C.txt')).toBe('amended');
  await expectBranch('List E C A', 'C');
  await commitRow(window, 'E').dragTo(window.branches.getByRole('option', { name: 'other' }));
  await expectBranch('List C A', 'C');
  expect(subjects(repository, 'other')).toEqual(['E', 'Start']);
  expect(repository.git('show', '--format=', '--name-only', 'HEAD~2')).toBe('A.txt\nB.txt');

  await commitRow(window, 'List').click();
  await window.detail.getByText('second', { exact: true }).click({ button: 'right' });
  await window.menu('Take this hunk out of the commit');
  await expect
    .poll(() => repository.git('show', 'HEAD:list.txt'))
    .toBe(numbered({ 28: 'last but two' }).trim());
  await window.idle();
  await window.detail.getByText('last but two').click({ button: 'right' });
  await window.menu('Restore the hunk as it was before');
  await approve(window);
  expect(repository.read('list.txt')).toBe(numbered({ 2: 'second' }));
});

test('changes are absorbed, a commit is split, the stack is restacked and then squash-merged', async ({
  sandbox,
  launch,
}) => {
  const repository = sandbox.repository();
  repository.commit('Start', { 'list.txt': numbered(), 'notes.txt': 'notes\n' });
  repository.git('switch', '--create', 'lower');
  repository.commit('Two edits', { 'list.txt': numbered({ 2: 'second', 28: 'late' }) });
  repository.commit('Add more', { 'more.txt': 'mroe\n' });
  repository.git('switch', '--create', 'upper');
  repository.commit('On top', { 'top.txt': 'top\n' });
  repository.git('switch', 'lower');
  repository.write({
    'list.txt': numbered({ 2: '2nd', 28: 'late' }),
    'more.txt': 'more\n',
    'notes.txt': 'mine\n',
  });
  const window = await launch(repository);
  const { page, detail } = window;
  const upper = window.branches.getByRole('option', { name: 'upper' });
  await expect(upper.getByRole('img', { name: 'builds on lower' })).toBeVisible();

  await page.keyboard.press('ControlOrMeta+Shift+B');
  const hunks = detail.getByRole('listbox', { name: 'Hunks' }).getByRole('option');
  await expect(hunks).toHaveText([/list.*Two edits/, /more.*Add more/, /notes.*Stays uncommitted/]);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Delete');
  await expect(detail.getByRole('img', { name: 'no break found' })).toHaveCount(2);
  await expectNoSeriousFault(window, '.cover');
  await detail.getByRole('button', { name: 'Absorb 1 hunk' }).click();
  await expect(upper).toContainText('restack');
  expect(repository.git('diff', '--name-only')).toBe('more.txt\nnotes.txt');

  await window.idle();
  await commitRow(window, 'Two edits').first().click();
  await page.keyboard.press('x');
  await detail.getByRole('option', { name: 'Hunk at line 28' }).click();
  await page.keyboard.press('2');
  await expectNoSeriousFault(window, '.cover');
  await detail.getByRole('textbox', { name: 'Message of commit 2' }).fill('Late edit');
  await detail.getByRole('button', { name: 'Split into 2 commits' }).click();
  await expect.poll(() => subjects(repository)).toEqual(['Add more', 'Late edit', 'Two edits', 'Start']);
  expect(repository.git('show', 'HEAD~2:list.txt')).toBe(numbered({ 2: '2nd' }).trim());

  await window.idle();
  await upper.click({ button: 'right' });
  await window.menu('Restack…');
  await approve(window);
  expect(repository.git('rev-parse', 'upper~')).toBe(repository.git('rev-parse', 'lower'));

  await upper.click({ button: 'right' });
  await window.menu('Merge into the current branch');
  await window.dialog.getByRole('radio', { name: 'Squash' }).check();
  await window.dialog.getByRole('textbox', { name: 'Message' }).fill('All of upper');
  await window.idle();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(window.notice(/^Done: Squash/)).toBeVisible();
  expect(repository.git('log', '-1', '--format=%s %P')).toBe(
    `All of upper ${repository.git('rev-parse', 'upper~')}`,
  );
});
