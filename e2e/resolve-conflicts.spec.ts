import { diverged } from '../testing/diverged';
import { expect, test, type Window } from './support/fixtures';

const middle = 'a\nb\nc\nd\ne\nf\ng\nh\n';
const twoConflicts = {
  base: { 'price.ts': `top\n${middle}bottom\n` },
  main: { 'price.ts': `top on main\n${middle}bottom on main\n` },
  feature: { 'price.ts': `top on feature\n${middle}bottom on feature\n` },
};

function bannerOf(window: Window) {
  return window.page.getByRole('region', { name: 'Stopped operation' });
}

test('a rebase begun in a terminal is resolved conflict by conflict, and continued', async ({
  sandbox,
  launch,
}) => {
  const repository = diverged(sandbox, twoConflicts);
  repository.commit('Later', { 'later.txt': 'later\n' });
  const window = await launch(repository);
  const { detail, page } = window;
  const banner = bannerOf(window);
  repository.gitStops('rebase', 'main');

  await expect(banner).toContainText('Rebasing onto main · commit 1 of 2 · 1 file in conflict');
  await expect(banner.getByRole('button', { name: 'Continue' })).toBeDisabled();
  await banner.getByRole('button', { name: 'Resolve conflicts' }).click();
  await expect(detail.getByRole('region', { name: 'main' })).toContainText('Change on main');
  await expect(detail.getByRole('region', { name: 'feature' })).toContainText('top on feature');
  await expect(detail.getByRole('region', { name: 'Base' })).toContainText('top');

  await detail.getByRole('button', { name: 'Take feature' }).click();
  await detail.getByRole('button', { name: 'Mark resolved' }).click();
  await expect(window.dialog).toContainText('still has conflict markers');
  await window.dialog.getByRole('button', { name: 'Cancel' }).click();

  await detail.getByRole('button', { name: 'Take both' }).click();
  await window.menu('main first');
  await expect(detail).toContainText('No conflicts left');
  await detail.getByRole('textbox', { name: 'Result for price.ts' }).focus();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('typed');
  await detail.getByRole('button', { name: 'Mark resolved' }).click();
  await banner.getByRole('button', { name: 'Continue' }).click();

  await expect(banner).toBeHidden();
  await window.idle();
  await expect(detail).not.toContainText('not in conflict');
  expect(repository.git('log', '--format=%s')).toBe('Later\nChange on feature\nChange on main\nStart');
  expect(repository.git('show', 'HEAD:price.ts')).toBe(
    `top on feature\n${middle}bottom on main\nbottom on feature\ntyped`,
  );
});

test('deleted and binary files are settled by choosing a side', async ({ sandbox, launch }) => {
  const repository = diverged(sandbox, {
    base: { 'data.bin': '\0base', 'old.txt': 'base\n' },
    main: { 'data.bin': '\0main', 'old.txt': null },
    feature: { 'data.bin': '\0feature', 'old.txt': 'changed\n' },
  });
  repository.gitStops('merge', 'main');
  const window = await launch(repository);
  const banner = bannerOf(window);
  await expect(banner).toContainText('Merging main into feature');
  await banner.getByRole('button', { name: 'Resolve conflicts' }).click();
  await window.changes.getByRole('option', { name: 'data.bin' }).click({ button: 'right' });
  await window.menu('Take the whole file from main');
  await window.detail.getByRole('button', { name: 'Delete the file' }).click();
  await banner.getByRole('button', { name: 'Continue' }).click();

  await expect(banner).toBeHidden();
  expect([repository.git('ls-tree', '--name-only', 'HEAD'), repository.read('data.bin')]).toEqual([
    'data.bin',
    '\0main',
  ]);
  expect(repository.git('rev-parse', 'HEAD^2')).toBe(repository.git('rev-parse', 'main'));
});

test('changed words are marked, and imports get an offer that waits to be taken', async ({
  sandbox,
  launch,
}) => {
  const text = (imports: string, call: string) => ({
    'a.ts': `import a from './a';\n${imports}${middle}${call}\n`,
  });
  const repository = diverged(sandbox, {
    base: text('', 'send(request, 10, retries);'),
    main: text("import b from './b';\n", 'send(request, 20, retries);'),
    feature: text("import c from './c';\n", 'send(message, 10, retries);'),
  });
  repository.gitStops('merge', 'main');
  const window = await launch(repository);
  await bannerOf(window).getByRole('button', { name: 'Resolve conflicts' }).click();
  const offer = window.detail.getByRole('region', { name: 'Offered resolution' });
  await expect(offer).toContainText("import b from './b';\nimport c from './c';");
  await expect(window.detail).toContainText('Conflict 1 of 2');
  await window.page.keyboard.press('Alt+3');

  await expect(offer).toBeHidden();
  const wordsIn = (name: string) =>
    window.detail.getByRole('region', { name, exact: true }).locator('.conflict-word');
  await expect(wordsIn('feature')).toHaveText(['message']);
  await expect(wordsIn('main')).toHaveText(['20']);
  await window.page.keyboard.press('Alt+2');
  await expect(window.detail).toContainText('No conflicts left');
  await window.page.keyboard.press('Alt+Enter');
  await expect(bannerOf(window)).toContainText('ready to continue');
  expect(repository.read('a.ts')).toBe(
    text("import b from './b';\nimport c from './c';\n", 'send(request, 20, retries);')['a.ts'],
  );
  await window.idle();
  await window.page.keyboard.press('ControlOrMeta+Shift+Enter');
  await expect(bannerOf(window)).toBeHidden();
  expect(repository.git('rev-parse', 'HEAD^2')).toBe(repository.git('rev-parse', 'main'));
});

test('a conflicting commit can be skipped', async ({ sandbox, launch }) => {
  const repository = diverged(sandbox, twoConflicts);
  repository.gitStops('rebase', 'main');
  const window = await launch(repository);
  await bannerOf(window).getByRole('button', { name: 'Skip commit' }).click();
  await window.dialog.getByRole('button', { name: 'Skip commit' }).click();
  await expect(window.dialog).toBeHidden();
  await expect(bannerOf(window)).toBeHidden();
  expect(repository.git('rev-parse', 'feature')).toBe(repository.git('rev-parse', 'main'));
});

test('a stop at edit is shown as a stop, and can be continued or aborted', async ({ sandbox, launch }) => {
  const repository = diverged(sandbox, twoConflicts);
  const before = repository.commit('Later', { 'later.txt': 'later\n' });
  repository.git('-c', 'sequence.editor=sed -i.bak s/^pick/edit/', 'rebase', '-i', 'HEAD~2');
  const window = await launch(repository);
  const banner = bannerOf(window);
  await expect(banner).toContainText('commit 1 of 2 · stopped for you to edit');
  await banner.getByRole('button', { name: 'Continue' }).click();
  await expect(banner).toContainText('commit 2 of 2 · stopped for you to edit');
  await banner.getByRole('button', { name: 'Abort' }).click();
  await window.dialog.getByRole('button', { name: 'Abort' }).click();
  await expect(window.dialog).toBeHidden();
  await expect(banner).toBeHidden();
  expect([repository.git('branch', '--show-current'), repository.git('rev-parse', 'HEAD')]).toEqual([
    'feature',
    before,
  ]);
});

test('the undo key takes back a choice before the file that was resolved earlier', async ({
  sandbox,
  launch,
}) => {
  const both = (text: string) => ({ a: `${text}\n`, b: `${text}\n` });
  const repository = diverged(sandbox, { base: both('base'), main: both('main'), feature: both('feature') });
  repository.gitStops('merge', 'main');
  const window = await launch(repository);
  const { detail, page } = window;
  await bannerOf(window).getByRole('button', { name: 'Resolve conflicts' }).click();
  await detail.getByRole('button', { name: 'Take main' }).click();
  await detail.getByRole('button', { name: 'Mark resolved' }).click();
  await expect(detail.getByRole('textbox', { name: 'Result for b' })).toBeAttached();
  await detail.getByRole('button', { name: 'Take feature' }).click();
  await expect(page.getByRole('contentinfo')).toContainText('Undo: Take a side in b');

  await page.keyboard.press('ControlOrMeta+Z');
  await expect(detail.getByRole('button', { name: 'Take feature' })).toBeVisible();
  expect(repository.read('a')).toBe('main\n');
  await page.keyboard.press('ControlOrMeta+Shift+Z');
  await expect(detail).toContainText('No conflicts left');
  await page.keyboard.press('ControlOrMeta+Z');
  await expect(window.notice('Undone: Take a side in b')).toBeVisible();

  await page.keyboard.press('ControlOrMeta+Z');
  await expect(window.notice('Undone: Resolve a')).toBeVisible();
  expect(repository.read('a')).toContain('<<<<<<<');
  await expect(page.getByRole('contentinfo')).toContainText('Undo: Take a side in a');
});
