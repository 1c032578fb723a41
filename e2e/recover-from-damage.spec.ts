import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitmanager } from '../testing/command-line';
import { diverged } from '../testing/diverged';
import { expect, test } from './support/fixtures';
import { commitMenu } from './support/history';
import { questionField } from './support/model';

test('a crashed page comes back with every draft, and the log holds none of them', async ({
  sandbox,
  launch,
}) => {
  const repository = diverged(sandbox, {
    base: { 'a.txt': 'a\n' },
    main: { 'a.txt': 'b\n' },
    feature: { 'a.txt': 'c\n' },
  });
  const window = await launch(repository, { ownProcess: true, assistant: true });
  const { app, page, detail } = window;
  await commitMenu(window, 'Change on feature', 'Interactive rebase from here');
  await detail.getByRole('button', { name: 'Reword' }).click();
  await detail.getByRole('textbox', { name: 'New message' }).fill('typed-rewording');
  await window.show('Changes');
  await window.changes.getByLabel('Summary').fill('typed-summary');
  repository.gitStops('merge', 'main');
  await window.changes.getByRole('option', { name: 'a.txt' }).click();
  await detail.getByRole('textbox', { name: 'Result for a.txt' }).focus();
  await page.keyboard.type('typed-resolution');
  await expect(detail).toContainText('typed-resolution');
  await questionField(window).fill('typed-question');
  // Calls arrive in order, so once this one is answered the drafts before it have been heard.
  await page.evaluate(() =>
    globalThis.gitmanager.call({ id: 'test', visit: 0, channel: 'window.state', input: undefined }),
  );

  const frame = await app.browserWindow(page);
  await frame.evaluate(async ({ webContents }) => {
    const reloaded = new Promise((resolve) => webContents.once('did-finish-load', resolve));
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    await reloaded;
  });

  // Playwright does not drive a page again once it has crashed.
  const run = (script: string) =>
    frame.evaluate(({ webContents }, code) => webContents.executeJavaScript(code), script);
  const shown = () =>
    run(
      `document.body.innerText + [...document.querySelectorAll('input, textarea')].map(({ value }) => value)`,
    );
  for (const text of ['The window crashed', 'typed-summary', 'typed-question', 'typed-resolution']) {
    await expect.poll(shown).toContain(text);
  }
  repository.git('merge', '--abort');
  const goBack = () => run(`document.querySelector('[aria-label="Back"]').click()`);
  // The steps are some places back: one for each file that Changes showed.
  await expect.poll(async () => (await shown()).includes('Rebase onto') || void (await goBack())).toBe(true);
  await expect.poll(shown).toContain('typed-rewording');
  const log = readFileSync(join(sandbox.env.GITMANAGER_HOME, 'logs', 'gitmanager.log'), 'utf8');
  expect(log).toContain('The page ended: killed');
  expect(log).not.toMatch(/typed-|a\.txt/);
});

test('damaged settings are set aside and named, and only the window ends window-only approval', async ({
  sandbox,
  launch,
}) => {
  const repository = sandbox.repository();
  const config = (...words: string[]) => gitmanager(repository, ['config', ...words]);
  await config('set', 'plans.windowOnly', 'true');
  writeFileSync(join(sandbox.env.GITMANAGER_HOME, 'settings.json'), '{"version": 1, "val');
  const window = await launch(repository, { ownProcess: true });
  await expect(window.notice(/set aside as .*settings\.json\.damaged-/)).toBeVisible();
  expect((await config('set', 'sharing.content', 'true')).code).toBe(1);

  await window.command('Settings');
  await window.dialog.getByRole('tab', { name: 'Plans and journal' }).click();
  const windowOnly = window.dialog.getByRole('checkbox', { name: 'Approve only in the window' });
  await expect(windowOnly).toBeChecked();
  await windowOnly.click();
  await expect(windowOnly).not.toBeChecked();
  expect((await config('set', 'sharing.content', 'true')).code).toBe(0);
});
