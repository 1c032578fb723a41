import { expectAccessible } from './support/accessibility';
import { fileIn } from './support/diff';
import { expect, test } from './support/fixtures';
import { graphIn, shop } from './support/graph';
import { commitRow } from './support/history';

test('a commit is reviewed as it was, and each row leads to its lines', async ({ sandbox, launch }) => {
  const project = shop(sandbox);
  project.commit('Drop uploads', { 'src/http/upload.ts': null });
  project.commit('Write notes', { 'notes.md': 'Notes\n' });
  const window = await launch(project);
  const { page, detail } = window;
  const review = detail.getByRole('region', { name: 'What changed' });
  const row = (text: RegExp) => review.getByRole('option').filter({ hasText: text });
  const session = fileIn(window, 'src/auth/session.ts');

  await commitRow(window, 'Write notes').click();
  await expect(fileIn(window, 'notes.md').card).toBeVisible();
  await window.idle();
  await expect(review).toBeHidden();

  await commitRow(window, 'Scope the token').click();
  await expect(session.card).toBeVisible();
  const before = await detail.locator('.diff-list').boundingBox();
  await expect(review).toContainText('upload.ts:4');
  expect(await detail.locator('.diff-list').boundingBox()).toEqual(before);
  await review.getByRole('button', { name: '2 symbols' }).click();
  await expect(row(/^Session\.token signature/)).toContainText('2 callers · no test');
  await expectAccessible(window, '.what-changed');

  await row(/^send body/).click();
  await expect(fileIn(window, 'src/http/client.ts').card.getByRole('textbox')).toBeFocused();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('End');
  for (const _ of "n('api');") await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('F12');
  await expect(detail.getByRole('heading')).toContainText('session.ts');
  // Until it is coloured, a line is one element, and a click would land in its middle.
  await expect(detail.locator('.view-line').getByText('return', { exact: true })).toBeVisible();
  await detail
    .locator('.view-line')
    .getByText('token')
    .click({ position: { x: 30, y: 8 } });
  await page.keyboard.press('Shift+F12');
  await expect(detail.getByRole('option', { name: /^caller/ })).toHaveText([/send/, /upload/]);

  await page.keyboard.press('ControlOrMeta+Shift+G');
  await commitRow(window, 'Scope the token').click();
  await row(/upload\.ts:4/).click();
  await expect(detail.getByRole('heading')).toContainText('upload.ts');
  await expect(detail.locator('.view-lines')).toContainText('session.token()');
  await detail
    .locator('.view-line')
    .getByText('Session', { exact: true })
    .last()
    .click({ modifiers: ['ControlOrMeta'] });
  await expect(detail.getByRole('heading')).toContainText('session.ts');

  await page.keyboard.press('Alt+ArrowLeft');
  await expect(detail.getByRole('heading')).toContainText('upload.ts');
  await commitRow(window, 'Scope the token').click();
  await detail.getByRole('button', { name: 'Explain' }).click();
  await expect(window.assistant.getByRole('button', { name: 'upload.ts:4' }).last()).toHaveText(
    /upload\.ts:\s*4/,
    { useInnerText: true },
  );

  await review.getByRole('button', { name: '2 symbols' }).click();
  await expect(review.getByRole('listbox')).toBeHidden();
  await review.getByRole('button', { name: 'Blast radius' }).click();
  await expect(graphIn(window).node('listOrders')).toBeVisible();
  expect(project.git('status', '--porcelain', '--ignored')).toBe('');
});
