import { changesIn } from './support/changes';
import { expect } from './support/fixtures';
import { questionField, test } from './support/model';

test('Enter that picks a candidate sends no question, commits nothing and runs no command', async ({
  sandbox,
  launch,
  model,
}) => {
  const repository = sandbox.repository().write({ 'a.txt': 'a\n' });
  repository.git('add', '.');
  model.will({ text: '好的' });
  const window = await launch(repository, { env: model.env, workspace: 'Changes', assistant: true });
  const { page } = window;
  const protocol = await page.context().newCDPSession(page);

  async function compose(field, modifiers = 0) {
    await field.focus();
    await protocol.send('Input.imeSetComposition', { text: 'se', selectionStart: 2, selectionEnd: 2 });
    await protocol.send('Input.dispatchKeyEvent', {
      type: 'rawKeyDown',
      key: 'Enter',
      code: 'Enter',
      windowsVirtualKeyCode: 229,
      modifiers,
    });
    await protocol.send('Input.insertText', { text: '色' });
    await expect(field).toHaveValue('色');
  }

  const control = 2;
  await expect(changesIn(window).staged).toHaveCount(1);
  await compose(changesIn(window).summary, control);
  await page.keyboard.press('ControlOrMeta+K');
  await compose(window.dialog.getByRole('combobox'));
  await page.keyboard.press('Escape');
  await expect(window.dialog).toBeHidden();
  await compose(questionField(window));

  await page.keyboard.press('Enter');
  await expect(window.assistant).toContainText('好的');
  await window.idle();
  expect(model.requests).toHaveLength(1);
  expect(model.requests[0].messages.at(-1).content).toContain('色');
  expect(repository.git('rev-list', '--all')).toBe('');
});
