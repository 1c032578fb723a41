import { gitmanager } from '../testing/command-line';
import { twentyLines } from '../testing/lines';
import { expect, test } from './support/fixtures';

test('work that a terminal destroys is offered back, as a whole or by the hunk', async ({
  sandbox,
  launch,
}) => {
  const project = sandbox.repository();
  project.commit('first', { 'app.txt': twentyLines(), 'notes.txt': 'notes\n', '.gitignore': '*.local\n' });
  const window = await launch(project, { records: true });
  const { page, detail } = window;
  const workOf = () => [project.git('diff'), project.git('diff', '--cached'), project.read('.env.local')];
  const offer = page.getByRole('alert').filter({ hasText: 'outside GitManager' });
  const recorded = (path: string) =>
    expect
      .poll(async () => {
        const [{ id }] = (await gitmanager(project, ['journal', '--json'])).json().entries;
        return (await gitmanager(project, ['journal', 'files', id])).stdout;
      })
      .toContain(path);

  await test.step('the first use says what is kept, and where', async () => {
    const notice = page.getByRole('region', { name: 'Recording' });
    await expect(notice).toContainText(project.path('.git/gitmanager'));
    await expect(page.getByRole('button', { name: 'Work saved' })).toBeVisible();
    await notice.getByRole('button', { name: 'Keep on' }).click();
    // The button has gone, and the keyboard is back in the list.
    await expect(page.getByRole('listbox', { name: 'Commits' })).toBeFocused();
  });

  await test.step('a hard reset and a clean are named, and a click brings back what each lost', async () => {
    project.write({ 'notes.txt': 'staged\n' }).git('add', 'notes.txt');
    project.write({ 'app.txt': twentyLines({ 1: 'top', 18: 'bottom' }), '.env.local': 'KEY=1\n' });
    await recorded('.env.local');
    const before = workOf();
    project.git('reset', '--hard');
    await expect(offer).toContainText("Hard reset, outside GitManager: 2 files' edits were lost");
    project.git('clean', '-fdx');
    await expect(offer).toContainText('.env.localand 1 earlier loss');
    await offer.getByRole('button', { name: 'Bring it back' }).click();
    await expect(offer).toContainText('Hard reset');
    await offer.getByRole('button', { name: 'Bring it back' }).click();
    await expect(offer).toBeHidden();
    expect(workOf()).toEqual(before);
  });

  await test.step('Undo takes the restore back, and that is not called an outside change', async () => {
    await window.idle();
    await page.keyboard.press('ControlOrMeta+Z');
    await expect.poll(() => project.git('status', '--porcelain')).toBe('');
    await window.idle();
    await expect(offer).toBeHidden();
  });

  await test.step('one hunk of the lost work is restored from Activity', async () => {
    await page.keyboard.press('ControlOrMeta+Shift+J');
    await detail.getByRole('option', { name: 'Hard reset' }).click();
    await detail.getByRole('button', { name: 'Compare with now' }).click();
    await detail.locator('.view-line', { hasText: 'bottom' }).click({ button: 'right' });
    await window.menu('Restore this version of the hunk');
    await expect.poll(() => project.read('app.txt')).toBe(twentyLines({ 18: 'bottom' }));
  });

  await test.step('the status bar says what is left out, and that recording is off', async () => {
    await gitmanager(project, ['config', 'set', 'journal.maxFileMb', '1']);
    project.write({ 'video.bin': Buffer.alloc(2 ** 20 + 1) });
    await page.getByRole('button', { name: 'Work partly saved' }).click();
    await expect(detail.getByText('larger than journal.maxFileMb: video.bin')).toBeVisible();
    await detail.getByRole('button', { name: 'Limits' }).click();
    await window.dialog.getByRole('checkbox', { name: 'Keep a record' }).click();
    await page.keyboard.press('Escape');
    await expect(page.getByRole('button', { name: 'Not recording' })).toBeVisible();
  });
});
