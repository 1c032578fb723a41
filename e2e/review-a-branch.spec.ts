import { once } from 'node:events';
import { expectNoSeriousFault } from './support/accessibility';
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
  await expect(first.review).toContainText('2 of 3 viewed');
  await expect(fileIn(first, 'c.txt').card.getByRole('textbox')).toBeFocused();
  // A signal, as at logging out, quits the app in order. Windows has none.
  const exited = once(first.app.process(), 'exit');
  if (process.platform === 'win32') await first.app.close();
  else first.app.process().kill('SIGTERM');
  expect(await exited).toEqual([0, null]);

  project.commit('More', { 'b.txt': 'changed\n' });
  const second = await launch(project);
  await second.show('Review');
  await expect(second.detail).toContainText('topic has moved');
  await second.detail.getByRole('button', { name: 'Show all changes' }).click();
  await expect(second.review).toContainText('1 of 3 viewed');
  await expect(fileIn(second, 'a.txt').card.getByRole('checkbox')).toBeChecked();
  await expect(fileIn(second, 'b.txt').line('changed')).toBeVisible();
});

test('only what is left to read is shown, in reading order, and Find reaches the rest', async ({
  sandbox,
  launch,
}) => {
  const steps = Array.from({ length: 8 }, (_, step) => `  send(${step}, 'step ${step}');\n`).join('');
  const retry = `export function retry(send: (a: number, b: string) => void) {\n${steps}}\n`;
  const notes = (last: string) => `a far needle\n${'filler\n'.repeat(40)}${last}\n`;
  const project = sandbox.repository();
  project.commit('Start', {
    'client.ts': `export const timeout = 30;\n${retry}`,
    'retry.ts': 'export const attempts = 3;\n',
    'notes.txt': notes('old'),
  });
  project.git('switch', '-qc', 'topic');
  project.commit('Move retry', {
    'client.ts': 'export const timeout = 30;\n',
    'retry.ts': `export const attempts = 3;\n${retry.replace('send(4,', 'send(400,')}`,
  });
  project.commit('Use it', {
    'app.ts': "import { retry } from './retry';\nretry(() => {});\n",
    'notes.txt': notes('new'),
  });
  const window = await launch(project, { workspace: 'Review' });
  const { page, detail, review } = window;
  const moved = fileIn(window, 'retry.ts');
  await review.getByRole('button', { name: 'Review topic against main' }).click();
  await expect(detail).toContainText('6 of 24 lines to read');
  await expect(review.getByRole('listbox', { name: 'Files' })).toBeFocused();
  await expect(review.getByRole('option')).toContainText([
    'retry.ts',
    'moved and edited',
    'app.ts',
    'notes.txt',
    'Only moves',
  ]);
  await expect(moved.line('send(')).toHaveText([/send\(4,/, /send\(400,/]);
  await expectNoSeriousFault(window);

  await page.keyboard.press('ControlOrMeta+F');
  await page.keyboard.type('step 6');
  await expect(detail.getByRole('search')).toContainText('1 of 2');
  await expect(moved.card.locator('.diff-found.current')).toBeInViewport();
  await detail.getByRole('textbox', { name: 'Find in all files' }).fill('far needle');
  await expect(fileIn(window, 'notes.txt').line('a far needle')).toBeInViewport();
  await page.keyboard.press('Escape');
  await expect(fileIn(window, 'notes.txt').card.getByRole('textbox')).toBeFocused();
  await page.keyboard.press('ControlOrMeta+Alt+M');
  await expect(detail.getByRole('note', { name: /Line 1$/ }).getByRole('textbox')).toBeFocused();
  await page.keyboard.press('Escape');
  await detail.getByRole('button', { name: 'Show all' }).click();
  await expect(fileIn(window, 'client.ts').line('send(')).toHaveCount(8);

  await review.getByRole('option', { name: /retry\.ts/ }).click();
  await page.keyboard.press('Space');
  await expect(review).toContainText('1 of 4 viewed');
  await expect(review.getByRole('option', { selected: true })).toContainText('app.ts');
  await review.getByRole('button', { name: 'Commits' }).click();
  await review.getByRole('option', { name: 'Use it' }).click();
  await expect(detail.getByRole('article')).toHaveText([/app\.ts/, /notes\.txt/]);

  await review.getByRole('button', { name: 'Close this review' }).click();
  await expect(review.getByRole('button', { name: 'Review a range…' })).toBeVisible();
  await expect(review.getByRole('region', { name: 'Open reviews' })).toBeHidden();
});
