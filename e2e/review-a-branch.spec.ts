import { once } from 'node:events';
import { fileIn } from './support/diff';
import { expect, test } from './support/fixtures';

test('a viewed mark outlives a restart, and clears when its file changes', async ({ sandbox, launch }) => {
  const project = sandbox.repository();
  project.commit('Start');
  project.git('switch', '-qc', 'topic');
  project.commit('Work', { 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n' });
  const first = await launch(project, { ownProcess: true });
  await first.command('Review the current branch');
  await fileIn(first, 'a.txt').card.getByRole('checkbox', { name: 'Viewed' }).check();
  await expect(fileIn(first, 'a.txt').line('a')).toHaveCount(0);
  await fileIn(first, 'b.txt').line('b').click();
  await first.page.keyboard.press('ControlOrMeta+Alt+V');
  await expect(first.detail).toContainText('2 of 3 viewed');
  await expect(fileIn(first, 'c.txt').card.getByRole('textbox')).toBeFocused();
  // A signal, as at logging out, quits the app in order. Windows has none.
  const exited = once(first.app.process(), 'exit');
  if (process.platform === 'win32') await first.app.close();
  else first.app.process().kill('SIGTERM');
  expect(await exited).toEqual([0, null]);

  project.commit('More', { 'b.txt': 'changed\n' });
  const second = await launch(project);
  await second.command('Review the current branch');
  await expect(second.detail).toContainText('1 of 3 viewed');
  await expect(fileIn(second, 'a.txt').card.getByRole('checkbox')).toBeChecked();
  await expect(fileIn(second, 'b.txt').line('changed')).toBeVisible();
});
