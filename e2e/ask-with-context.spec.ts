import { expectAccessible } from './support/accessibility';
import { expect } from './support/fixtures';
import { questionField, test } from './support/model';

const price = 'export function price(item: string) {\n  const base = item.length;\n  return base;\n}\n';

test('a question takes mentions from the keyboard, and lines selected in a diff or a file', async ({
  sandbox,
  launch,
  model,
}) => {
  const repository = sandbox.repository();
  const first = repository.commit('Price by length', {
    'src/price.ts': price,
    '价格 表.md': 'Tea: 3\n',
    '.env': 'A=1\n',
  });
  repository.write({ 'src/price.ts': price.replace('return base', 'return base * 2') });
  model.will({ text: 'First answer.' }, { text: 'Second answer.' }, { text: 'Third answer.' });
  const window = await launch(repository, { env: model.env, assistant: true });
  const { assistant, changes, detail, page } = window;
  const field = questionField(window);
  const options = assistant.getByRole('option');
  const sent = (turn: number) => model.requests[turn].messages.at(-1)?.content ?? '';

  await field.pressSequentially('Compare @');
  await expect(options).toHaveText([/src/, /价格 表\.md/, /price\.ts/, /Price by length/]);
  await field.press('Escape');
  await expect(options).toHaveCount(0);
  await field.pressSequentially('pri');
  await expect(options).toHaveText([/price\.ts/, /price src\/price\.ts/, /Price by length/]);
  await expectAccessible(window, '.composer');
  await field.press('ArrowUp');
  await field.press('Tab');
  await field.pressSequentially('with @');

  const input = await page.context().newCDPSession(page);
  await input.send('Input.imeSetComposition', { text: '价格', selectionStart: 2, selectionEnd: 2 });
  await expect(options).toHaveText([/价格 表\.md/]);
  await input.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    windowsVirtualKeyCode: 229,
  });
  await input.send('Input.insertText', { text: '价格' });
  await expect(field).toHaveValue(`Compare @${first.slice(0, 10)} with @价格`);
  await field.press('Enter');
  await expect(field).toHaveValue(/with @"价格 表\.md" $/);
  await field.press('Enter');
  await expect(assistant).toContainText('First answer.');
  expect(sent(0)).toMatch(/Price by length.*Tea: 3/s);
  expect(model.requests[0].messages[0].content).not.toContain('price');

  await window.show('Changes');
  await changes.getByRole('option', { name: /price\.ts/ }).click();
  await detail.getByText('return base * 2').click();
  await page.keyboard.press('Home');
  await page.keyboard.press('Shift+End');
  await page.keyboard.press('ControlOrMeta+L');
  await expect(assistant.locator('.chip.context')).toHaveText('price.ts:3');
  await page.keyboard.type('Too much?');
  await page.keyboard.press('Enter');
  await expect(assistant).toContainText('Second answer.');
  expect(sent(1)).toMatch(/line 3 on the new side.*return base \* 2/s);

  await detail.getByText('const base').click({ button: 'right' });
  await window.menu(/Blame/);
  await expect(assistant.locator('.chip.context')).toHaveText('price.ts');
  await detail.getByText('const base').click({ button: 'right' });
  await window.menu('Why is this line here?');
  await expect(assistant).toContainText(/Why is price\.ts:2 here\?.*Third answer\./);
  expect(sent(2)).toMatch(/Answer in English.*get_blame.*get_diff/s);
  await window.idle();
  expect(model.requests).toHaveLength(3);
});
