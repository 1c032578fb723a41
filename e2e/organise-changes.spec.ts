import { changesIn } from './support/changes';
import { expect, test } from './support/fixtures';

test('changes are filtered, folded, selected together and ignored', async ({ sandbox, launch }) => {
  const project = sandbox.repository();
  project.commit('Start', { 'src/a.ts': '', 'src/b.ts': '', 'src/c.ts': '' });
  project.write({ 'src/a.ts': 'a', 'src/b.ts': 'b', 'src/c.ts': null });
  project.write({ 'app/[id]/page.ts': '', 'app/i/page.ts': '' });
  const window = await launch(project, { workspace: 'Changes' });
  const { keyboard } = window.page;
  const { staged, unstaged, button, filter } = changesIn(window);
  const stagedNames = () => project.git('diff', '--cached', '--name-only');

  await unstaged.filter({ hasText: '[id]' }).click({ button: 'right' });
  await window.menu('Add to .gitignore', 'app/[id]/page.ts');
  await expect(unstaged).toHaveText([/\.gitignore/, /app\/i/, /a\.ts/, /b\.ts/, /c\.ts/]);

  await unstaged.nth(2).click();
  await unstaged.nth(4).click({ modifiers: ['Shift'] });
  await unstaged.nth(3).click({ modifiers: ['ControlOrMeta'] });
  await keyboard.press('Space');
  await expect(staged).toHaveCount(2);
  expect(stagedNames()).toBe('src/a.ts\nsrc/c.ts');

  await filter.fill('SRC c.');
  await expect(unstaged).toHaveCount(0);
  await button('Unstage these').click();
  await expect(unstaged).toHaveText([/c\.ts/]);
  expect(stagedNames()).toBe('src/a.ts');
  await filter.press('Escape');

  await button('Show changes as a tree').click();
  await unstaged.filter({ hasText: 'src' }).click();
  await expect(unstaged).toHaveText([/app\/i/, /page\.ts/, /src/, /\.gitignore/]);
  await keyboard.press('Space');
  await expect(staged).toHaveText([/src/, /a\.ts/, /b\.ts/, /c\.ts/]);
  expect(stagedNames()).toBe('src/a.ts\nsrc/b.ts\nsrc/c.ts');

  await staged.filter({ hasText: 'a.ts' }).click({ button: 'right' });
  await window.menu('Stop tracking');
  await window.dialog.getByRole('button', { name: 'Stop tracking' }).click();
  await expect(window.dialog).toBeHidden();
  expect([project.git('check-ignore', 'src/a.ts'), project.read('src/a.ts')]).toEqual(['src/a.ts', 'a']);

  await button('Stash…').click();
  await keyboard.type('Later\n');
  await expect(window.dialog).toBeHidden();
  await expect(staged).toHaveCount(0);
  expect(project.git('stash', 'list', '--format=%s')).toBe('On main: Later');
});

test('a flood of untracked files is held back, and can be reached and ignored', async ({
  sandbox,
  launch,
}) => {
  const project = sandbox.repository();
  project.write(Object.fromEntries(Array.from({ length: 10_500 }, (_, index) => [`out/${index}.o`, ''])));
  project.write({ 'zebra.txt': '' });
  const window = await launch(project, { workspace: 'Changes' });
  const { staged, unstaged, button, filter } = changesIn(window);
  await expect(window.changes).toContainText('5,501 not listed');
  await button('Show more').click();
  await expect(window.changes).toContainText(/(?<!,)501 not listed/);

  await filter.fill('zebra');
  await expect(unstaged).toHaveText([/zebra/]);
  await unstaged.dblclick();
  await expect(staged).toHaveText([/zebra/]);
  await filter.press('Escape');

  await unstaged.first().click({ button: 'right' });
  await window.menu('Ignore in this clone only', /^out\/$/);
  await expect(unstaged).toHaveCount(0);
  expect(project.git('status', '--short')).toBe('A  zebra.txt');
});
