import { renamedFunction } from '../testing/renamed-function';
import { expectAccessible } from './support/accessibility';
import { expect, test } from './support/fixtures';
import { commitMenu, commitRow, commitRows } from './support/history';
import { cardIn } from './support/plans';

test('a card names the call that a rebase breaks, and History shows the rename behind it', async ({
  sandbox,
  launch,
}) => {
  const { project } = renamedFunction(sandbox);
  const window = await launch(project);
  const { detail } = window;
  const card = cardIn(window.dialog);

  await commitMenu(window, 'Rename price', 'Rebase onto this');
  await expect(card).toContainText(/Code breaks at “\w+ Add the cart”/);
  await expect(card.getByRole('button', { name: /^Approve/ })).toBeEnabled();
  await expectAccessible(window, '.plan');
  await card.getByRole('button', { name: 'src/cart.ts:4' }).click();
  await expect(detail.locator('.view-lines')).toContainText("price('tea')");

  await commitRow(window, 'Rename price').click();
  const review = detail.getByRole('region', { name: 'What changed' });
  await review.getByRole('button', { expanded: false }).click();
  await review.getByRole('option', { name: /^cost renamed from price/ }).click({ button: 'right' });
  await window.menu('Function history');
  await expect(commitRows(window)).toHaveText([/^renamedRename price/, /^newStart/]);
});
