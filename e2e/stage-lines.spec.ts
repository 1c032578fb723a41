import { changesIn } from './support/changes';
import { fileIn, numberedLines } from './support/diff';
import { expect, test } from './support/fixtures';

const start = numberedLines(40);
const withTop = start.replace('line2 ', 'two ').replace('line3 ', 'three ');
const withBottom = (text: string) => text.replace('line39 ', 'late ');

test('hunks and lines are staged and unstaged, by mouse and by keyboard', async ({ sandbox, launch }) => {
  const project = sandbox.repository();
  project.commit('Start', { 'a.ts': start });
  const window = await launch(project.write({ 'a.ts': withBottom(withTop) }));
  const { keyboard } = window.page;
  const { staged, unstaged } = changesIn(window);
  const { line, lineNumber, button, card } = fileIn(window, 'a.ts');
  const index = () => expect.poll(() => project.gitBytes(['show', ':a.ts']).toString());

  await unstaged.click();
  await button('Stage hunk').last().click();
  await index().toBe(withBottom(start));
  await expect(line('late')).toHaveCount(0);

  await lineNumber(/^2\s+$/).click();
  await lineNumber(/^\s+2$/).click({ modifiers: ['ControlOrMeta'] });
  await button('Stage 2 lines').click();
  await index().toBe(withBottom(start.replace('line2 ', 'two ')));

  await staged.click();
  await expect(line('late')).toBeVisible();
  await keyboard.press('ControlOrMeta+3');
  await expect(card.getByRole('textbox')).toBeFocused();
  await keyboard.press('F7');
  await keyboard.press('ControlOrMeta+D');
  await index().toBe(start.replace('line2 ', 'two '));
  await expect(line('late')).toHaveCount(0);
  await expect(button('Unstage hunk')).toBeEnabled();

  await keyboard.press('Shift+F7');
  await keyboard.press('ArrowDown');
  await keyboard.press('Shift+ArrowDown');
  await expect(button('Unstage 1 line')).toBeVisible();
  await keyboard.press('ControlOrMeta+D');
  await index().toBe(start.replace('const line2 = 2;\n', ''));
  expect(project.read('a.ts')).toBe(withBottom(withTop));
});

test('lines selected before an outside edit are refused, never slid', async ({ sandbox, launch }) => {
  const project = sandbox.repository();
  project.commit('Start', { 'a.ts': start });
  const window = await launch(project.write({ 'a.ts': withTop }));
  const { lineNumber, button, card } = fileIn(window, 'a.ts');

  await changesIn(window).unstaged.click();
  await lineNumber(/^\s+2$/).click();
  await expect(button('Stage 1 line')).toBeVisible();
  project.write({ 'a.ts': `// inserted\n${withTop}` });
  await expect(card).toContainText('The file changed. Select the lines again.');
  await window.page.keyboard.press('ControlOrMeta+D');
  await expect(window.notices).toContainText('a.ts');
  expect(project.git('diff', '--cached')).toBe('');
});
