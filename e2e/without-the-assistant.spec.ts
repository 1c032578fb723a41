import type { Locator } from '@playwright/test';
import { expect } from './support/fixtures';
import { test } from './support/model';

const trace =
  /assistant|\bAI\b|\bmodel|explain|\bask\b|why (?:is|are)|finding|introduce|describe|split my|review my|citation|suggest|\bagents?\b/i;
const price = 'export function price(item: string) {\n  return item.length;\n}\n';

test('turned off, the assistant leaves no trace in the window and sends nothing', async ({
  sandbox,
  launch,
  model,
}) => {
  const repository = sandbox.repository();
  repository.commit('Open the shop', { 'price.ts': price });
  repository.git('switch', '-c', 'tax');
  repository.commit('Charge tax', { 'tax.txt': 'A fifth.\n' });
  repository.write({ 'price.ts': price.replace('length', 'length * 2') });
  model.will({ text: '- Doubled price.ts:2' });
  const window = await launch(repository, { env: model.env, assistant: true });
  const { app, assistant, changes, detail, dialog, history, page } = window;
  const body = page.locator('body');
  async function expectNoTrace(shown: Locator) {
    await expect(shown).toBeVisible();
    await window.idle();
    expect(await body.ariaSnapshot()).not.toMatch(trace);
    await expect(page.locator('.lucide-sparkles')).toHaveCount(0);
  }
  async function expectNoneInMenu(target: Locator, button: 'left' | 'right' = 'right') {
    await target.click({ button });
    await expectNoTrace(page.getByRole('menu'));
    await page.keyboard.press('Escape');
    await expect(page.getByRole('menu')).toBeHidden();
  }

  await assistant.getByRole('button', { name: 'Review my changes' }).click();
  await assistant.getByRole('button', { name: 'Show the finding in the diff' }).click();
  await expect(detail.getByRole('note')).toBeFocused();
  await page.keyboard.press('ControlOrMeta+,');
  await dialog.getByRole('tab', { name: 'Assistant and sharing' }).click();
  await dialog.getByLabel('Show the assistant').click();
  await page.keyboard.press('Escape');
  await expect(dialog).toBeHidden();
  await expect(assistant).toBeHidden();

  await expectNoneInMenu(detail.getByText('length').last());
  await expectNoneInMenu(changes.getByRole('button', { name: 'More' }).first(), 'left');
  for (const keys of ['ControlOrMeta+L', 'ControlOrMeta+E', 'ControlOrMeta+J', 'F8'])
    await page.keyboard.press(keys);
  for (const keys of ['ControlOrMeta+K', 'ControlOrMeta+/']) {
    await page.keyboard.press(keys);
    await expectNoTrace(dialog);
    await page.keyboard.press('Escape');
    await expect(dialog).toBeHidden();
  }
  // The native menu has every command, of which the palette shows only the first that can run.
  const labels = await app.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()
      ?.items.flatMap(({ submenu }) => submenu?.items.map(({ label }) => label))
      .join('\n'),
  );
  expect(labels).toContain('Stage all');
  expect(labels).not.toMatch(trace);

  await detail.getByText('length').last().click({ button: 'right' });
  await window.menu(/Blame/);
  await expect(detail.locator('.blame-bar')).toBeVisible();
  await expectNoneInMenu(detail.getByText('length').last());
  await window.show('History');
  await history.getByRole('option', { name: /Charge tax/ }).click({ button: 'right' });
  await window.menu(/tax/);
  await expectNoTrace(page.getByRole('menuitem', { name: 'Rename' }));
  await page.keyboard.press('Escape');
  await window.command('Show plans');
  await expectNoTrace(detail.getByText('Nothing runs until you approve it'));
  expect(model.requests).toHaveLength(1);
});
