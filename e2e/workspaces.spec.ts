import { changesIn } from './support/changes';
import { expect, test } from './support/fixtures';
import { shop } from './support/graph';
import { commitMenu, commitRow } from './support/history';

test('at 1280×720 the code has the room, with the assistant open or closed', async ({ sandbox, launch }) => {
  const project = shop(sandbox);
  project.git(
    'commit',
    '--amend',
    '-m',
    'Scope the token\n\nEach caller now says\nwhat it is for,\n\nand why.',
  );
  const window = await launch(project.write({ 'src/auth/session.ts': 'export class Session {}\n' }));
  const { page, detail, assistant } = window;
  await window.resize(1280, 720);
  await expect(commitRow(window, 'Scope the token')).toHaveAttribute('aria-selected', 'true');
  await expect(assistant).toBeHidden();

  async function measure() {
    const code = detail.locator('.view-line').first();
    await expect(code).toBeVisible();
    await window.idle();
    const [pane, line] = [await detail.boundingBox(), await code.boundingBox()];
    expect(pane.width).toBeGreaterThanOrEqual(600);
    expect(line.y - pane.y).toBeLessThanOrEqual(pane.height / 3);
    const tabs = await page.getByRole('navigation', { name: 'Workspaces' }).boundingBox();
    return { width: pane.width, top: line.y, tabs };
  }
  for (const keys of ['ControlOrMeta+2', 'ControlOrMeta+1']) {
    await page.keyboard.press(keys);
    const alone = await measure();
    await page.keyboard.press('ControlOrMeta+J');
    await expect(assistant.locator('textarea')).toBeFocused();
    await expect(assistant).toBeVisible();
    expect(await measure()).toEqual(alone);
    await page.keyboard.press('ControlOrMeta+J');
  }
});

test('each workspace stays as it was left, and the keyboard is never lost in a hidden pane', async ({
  sandbox,
  launch,
}) => {
  const project = sandbox.repository();
  project.commit('Long', { 'long.txt': Array.from({ length: 200 }, (_, line) => `line ${line}\n`).join('') });
  const window = await launch(project.write({ 'new.txt': 'unsaved\n' }));
  const { page, detail, history } = window;
  const { keyboard } = page;
  // The layout of version 0.1, with History dragged shut.
  await page.evaluate(() =>
    localStorage.setItem(
      'react-resizable-panels:v1:panes:changes:history:detail',
      '{"changes":25,"history":0,"detail":75}',
    ),
  );
  await page.reload();
  await expect(detail).toContainText('line 1');
  await expect(history).toBeHidden();
  expect((await window.branches.boundingBox()).width).toBeCloseTo(
    (await page.evaluate(() => innerWidth)) / 4,
    -1,
  );
  await keyboard.press('ControlOrMeta+2');
  await expect(history.getByRole('listbox', { name: 'Commits' })).toBeFocused();

  await keyboard.press('Enter');
  await expect(detail.getByRole('textbox')).toBeFocused();
  await keyboard.press('Shift+F6');
  await expect(history.getByRole('listbox', { name: 'Commits' })).toBeFocused();
  await keyboard.press('ControlOrMeta+Shift+L');
  await expect(detail).toContainText('Activity');
  await keyboard.press('Escape');
  await expect(detail).toContainText('line 1');

  const scrolled = detail.locator('.diff-list');
  await scrolled.evaluate((list) => list.scrollTo(0, 1500));
  await keyboard.press('ControlOrMeta+1');
  await expect(detail).toContainText('unsaved');
  await keyboard.press('Alt+ArrowLeft');
  await expect(history.getByRole('listbox', { name: 'Commits' })).toBeFocused();
  await expect(scrolled).toHaveJSProperty('scrollTop', 1500);
  await keyboard.press('ControlOrMeta+G');
  await expect(changesIn(window).summary).toBeFocused();
  await expect(changesIn(window).unstaged).toHaveAttribute('aria-selected', 'true');

  await keyboard.press('ControlOrMeta+3');
  await expect(window.review).toBeVisible();

  await window.show('History');
  await window.branches.getByRole('option', { name: 'new.txt' }).click();
  await keyboard.press('Space');
  await expect(detail.getByRole('heading', { name: /^Staged/ })).toBeVisible();
  expect(project.git('status', '--short')).toBe('A  new.txt');
  await commitMenu(window, 'Long', 'Browse files');
  await window.explore.getByRole('option', { name: 'long.txt' }).click();
  await expect(detail.getByRole('textbox', { name: 'long.txt' })).toBeFocused();
});
