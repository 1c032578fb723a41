import { expect, test } from './support/fixtures';
import { heldGit } from './support/held-git';
import { commitRow, subjectsIn } from './support/history';

test('history is searched by message, author, id, path, date and code, and a slow search stops', async ({
  sandbox,
  launch,
}) => {
  const repository = sandbox.repository();
  const first = repository.commit('Add the client', { 'src/client.ts': 'retry(3);\n' });
  repository.commit('Write the guide\n\nIt explains the timeout.', { 'docs/guide.md': 'Guide\n' });
  repository.git(
    'commit',
    '--allow-empty',
    '--message=Plan ahead',
    '--author=Ada Lovelace <ada@example.test>',
    '--date=2024-03-15T12:00Z',
  );
  const pickaxe = heldGit(sandbox, '-Gretry');
  const window = await launch(repository, pickaxe);
  const { keyboard } = window.page;
  const field = window.history.getByRole('searchbox');
  await expect(subjectsIn(window)).toHaveCount(3);

  await keyboard.press('ControlOrMeta+Shift+F');
  await keyboard.type('TIMEOUT');
  await expect(subjectsIn(window)).toHaveText(['Write the guide']);
  await keyboard.press('Enter');
  await expect(commitRow(window, 'Write the guide')).toHaveAttribute('aria-selected', 'true');

  await window.history.getByRole('button', { name: 'Clear the search' }).click();
  await window.history.getByRole('button', { name: 'Search by…' }).click();
  await window.menu('Author');
  await expect(field).toHaveValue('author:');
  await keyboard.type('"ada love"');
  await expect(subjectsIn(window)).toHaveText(['Plan ahead']);
  for (const [search, subject] of [
    [first.slice(0, 8), 'Add the client'],
    ['path:GUIDE', 'Write the guide'],
    ['date:2024-03', 'Plan ahead'],
  ] as const) {
    await field.fill(search);
    await expect(subjectsIn(window)).toHaveText([subject]);
  }
  await field.fill('after:soon');
  await expect(window.history).toContainText('“soon” is not a date');
  await field.fill('$(whoami);.*');
  await expect(window.history).toContainText('No commit matches');

  await field.fill('code:retry(3)');
  await expect.poll(pickaxe.isRunning).toBe(true);
  await window.history.getByRole('button', { name: 'Stop' }).click();
  await expect.poll(pickaxe.isRunning).toBe(false);
  pickaxe.release();
  await window.history.getByRole('button', { name: 'Search again' }).click();
  await expect(subjectsIn(window)).toHaveText(['Add the client']);
  repository.commit('Retry more', { 'src/client.ts': 'retry(5);\n' });
  await expect(subjectsIn(window)).toHaveText(['Retry more', 'Add the client']);

  await field.press('Escape');
  await expect(subjectsIn(window)).toHaveCount(4);
});
