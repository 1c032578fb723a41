// Takes the pictures in docs/images, from a clone of this project: `GITMANAGER_PICTURES=1 npm run e2e`.
import { join } from 'node:path';
import { projectRoot } from '../../scripts/setup/project.mjs';
import { gitmanager } from '../../testing/command-line';
import { changesIn } from '../support/changes';
import { fileIn } from '../support/diff';
import { expect, test } from '../support/fixtures';
import { commitMenu, commitRow } from '../support/history';

const shownCommit = 'Recover more of a broken file, and search only where an error has spread';
const edited = 'core/settings/recent.ts';

test('the pictures of the manual', async ({ sandbox, launch }) => {
  test.slow();
  const project = sandbox.repository('gitmanager');
  project.git('fetch', '--quiet', process.env.GITMANAGER_PICTURES_FROM ?? projectRoot, 'HEAD');
  const shown = project.git(
    'log',
    '-1',
    '--format=%H',
    '--fixed-strings',
    `--grep=${shownCommit}`,
    'FETCH_HEAD',
  );
  const later = project.git('rev-list', '--reverse', '--first-parent', `${shown}..FETCH_HEAD`).split('\n');
  project.git('reset', '--quiet', '--hard', later[2]);
  project.git('branch', '--move', 'languages');
  project.git('branch', 'main', `${shown}~6`);
  project.git('branch', 'review/identity', `${shown}~12`);
  const original = project.read(edited);
  project.write({
    [edited]: original.replace(
      'const kept = 20;',
      '/** Enough for a menu that fits on a small screen. */\nconst kept = 15;',
    ),
    'CHANGELOG.md': `${project.read('CHANGELOG.md')}\n`,
  });

  expect((await gitmanager(project, ['index'])).code).toBe(0);
  const window = await launch(project, { records: true });
  const { page, detail } = window;
  await page.getByRole('button', { name: 'Keep on' }).click();
  await (await window.app.browserWindow(page)).evaluate((frame) => frame.setContentSize(1280, 720));
  async function save(name: string, colorScheme: 'light' | 'dark') {
    await page.emulateMedia({ colorScheme });
    await page.mouse.move(0, 719);
    await window.idle();
    await page.screenshot({ path: join(projectRoot, 'docs/images', `${name}.png`) });
  }

  await commitRow(window, shownCommit).click();
  await expect(page.getByRole('contentinfo')).toContainText('Graph up to date', { timeout: 120_000 });
  const symbols = detail.getByRole('button', { name: /^\d+ symbols$/ });
  await symbols.click({ timeout: 120_000 });
  await save('window', 'dark');
  await symbols.click();

  await commitMenu(window, shownCommit, 'Interactive rebase from here');
  await detail.getByRole('listbox', { name: 'Steps' }).press('ArrowUp');
  await page.keyboard.press('s');
  await expect(detail.getByRole('button', { name: 'Approve rebase' })).toBeEnabled();
  await save('rebase', 'dark');

  await window.show('Changes');
  await changesIn(window).unstaged.filter({ hasText: 'recent.ts' }).click();
  await changesIn(window).summary.fill('Keep fewer recent repositories');
  await fileIn(window, edited)
    .lineNumber(/^\s+\d+$/)
    .last()
    .click();
  await save('stage-lines', 'light');

  project.commit('Keep fewer recent repositories');
  project.git('switch', '--quiet', 'main');
  project.commit('Keep more recent repositories', { [edited]: original.replace('kept = 20', 'kept = 50') });
  project.gitStops('merge', 'languages');
  await changesIn(window).conflicts.click();
  await expect(detail).toContainText('Conflict 1 of 1');
  await save('conflict', 'dark');
});
