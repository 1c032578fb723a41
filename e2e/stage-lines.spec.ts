import { numberedCode } from '../testing/lines';
import { changesIn } from './support/changes';
import { expectAccessibleDiff, fileIn } from './support/diff';
import { expect, test } from './support/fixtures';
import { approve, undo } from './support/plans';

const start = numberedCode(40);
const withTop = start.replace('line2 ', 'two ').replace('line3 ', 'three ');
const withBottom = (text: string) => text.replace('line39 ', 'late ');

test('hunks and lines are staged and unstaged, by mouse and by keyboard', async ({ sandbox, launch }) => {
  const project = sandbox.repository();
  project.commit('Start', { 'a.ts': start });
  const window = await launch(project.write({ 'a.ts': withBottom(withTop) }), { workspace: 'Changes' });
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
  await expectAccessibleDiff(window);
  await button('Stage 2 lines').click();
  await index().toBe(withBottom(start.replace('line2 ', 'two ')));

  await staged.click();
  await expect(line('late')).toBeVisible();
  await keyboard.press('F6');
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
  const window = await launch(project.write({ 'a.ts': withTop }), { workspace: 'Changes' });
  const { lineNumber, button, card } = fileIn(window, 'a.ts');

  await changesIn(window).unstaged.click();
  await lineNumber(/^\s+2$/).click();
  await expect(button('Stage 1 line')).toBeVisible();
  project.write({ 'a.ts': `// inserted\n${withTop}` });
  await expect(card).toContainText('The file changed. Select the lines again.');
  await window.page.keyboard.press('ControlOrMeta+D');
  await expect(window.notice('a.ts')).toBeVisible();
  expect(project.git('diff', '--cached')).toBe('');
});

test('a hunk and a line are discarded through a plan, and come back with Undo', async ({
  sandbox,
  launch,
}) => {
  const project = sandbox.repository();
  project.commit('Start', { 'a.ts': start });
  const window = await launch(project.write({ 'a.ts': `// note\n${withBottom(start)}` }), {
    workspace: 'Changes',
  });
  const { line, button } = fileIn(window, 'a.ts');

  await changesIn(window).unstaged.click();
  await button('Discard hunk…').last().click();
  await approve(window);
  await expect(line('late')).toHaveCount(0);
  expect(project.read('a.ts')).toBe(`// note\n${start}`);

  await line('// note').click({ button: 'right' });
  await window.menu('Discard 1 line');
  await approve(window);
  await expect(window.detail).toContainText('No changes');
  expect(project.git('status', '--short')).toBe('');
  await undo(window);
  await expect(line('// note')).toBeVisible();
  expect(project.read('a.ts')).toBe(`// note\n${start}`);
});

test('a UTF-16 file is staged hunk by hunk, and the keyboard goes on to the next file', async ({
  sandbox,
  launch,
}) => {
  const utf16 = (text: string) => Buffer.from(`\uFEFF// 上海\n${text}`, 'utf16le');
  const project = sandbox.repository();
  project.commit('Start', { 'a.ts': utf16(start) });
  const window = await launch(project.write({ 'a.ts': utf16(withBottom(withTop)), 'b.ts': 'new\n' }), {
    workspace: 'Changes',
  });
  const { line, button } = fileIn(window, 'a.ts');

  await changesIn(window).unstaged.first().click();
  await button('Stage hunk').first().press('Enter');
  await expect(line('three')).toHaveCount(0);
  expect(project.gitBytes(['show', ':a.ts'])).toEqual(utf16(withTop));
  await expect(button('Stage hunk')).toBeEnabled();
  await window.page.keyboard.press('ControlOrMeta+D');
  await expect(fileIn(window, 'b.ts').card.getByRole('textbox')).toBeFocused();
  expect(project.git('status', '--short')).toBe('M  a.ts\n?? b.ts');
});

test('Space shows the next file, where a line is mended, stashed and brought back', async ({
  sandbox,
  launch,
}) => {
  const project = sandbox.repository();
  const each = (text: string) => Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}.ts`, text]));
  project.commit('Start', each(start));
  const window = await launch(project.write(each(withBottom(withTop))), { workspace: 'Changes' });
  const { keyboard } = window.page;
  const { staged, unstaged } = changesIn(window);
  const { card, line, button } = fileIn(window, 'c.ts');

  await unstaged.nth(1).click();
  await expect(fileIn(window, 'b.ts').line('late')).toBeVisible();
  await keyboard.press('Space');
  await expect(staged).toHaveText([/b\.ts/]);
  await window.idle();
  const topOf = async (place: typeof card) => (await place.boundingBox())?.y ?? Number.NaN;
  await expect
    .poll(async () => (await topOf(card)) - (await topOf(window.detail.locator('.diff-list'))))
    .toBeCloseTo(0, -1);

  await line('late').click();
  await keyboard.press('F2');
  await card.getByRole('textbox', { name: 'Line 39 of c.ts' }).fill('const later = 39;');
  await expectAccessibleDiff(window);
  await keyboard.press('Enter');
  await expect(line('later')).toBeVisible();
  expect(project.read('c.ts')).toBe(withTop.replace('line39 ', 'later '));

  await button('Stash hunk').last().click();
  await expect(window.notice('Stashed 2 lines of c.ts')).toBeVisible();
  expect(project.read('c.ts')).toBe(withTop);
  await line('three').click();
  for (const name of ['Stash 2 lines of c.ts', 'Edit line 39 of c.ts']) {
    await keyboard.press('ControlOrMeta+Z');
    await expect(window.notice(`Undone: ${name}`)).toBeVisible();
  }
  expect([project.read('c.ts'), project.git('stash', 'list')]).toEqual([withBottom(withTop), '']);
});
