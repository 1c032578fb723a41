import { expect, test } from './support/fixtures';
import { commitMenu, subjectsIn } from './support/history';

const header = Array.from({ length: 8 }, (_, line) => `// header ${line}\n`).join('');

test('a file is found at a commit, blamed, stepped back through and followed across a rename', async ({
  sandbox,
  launch,
}) => {
  const repository = sandbox.repository();
  repository.commit('Add the limit', { 'old.ts': `${header}limit(3);\n`, 'data.bin': Buffer.of(0, 1, 2) });
  repository.commit('Unrelated', { 'notes.txt': Buffer.from('Größe des Cafés\n', 'latin1') });
  const raised = repository.commit('Move and raise it', {
    'old.ts': null,
    'src/限制.ts': `// new\n${header}limit(5);\n`,
  });
  const window = await launch(repository);
  const { detail, explore, page } = window;
  const files = explore.getByRole('listbox', { name: 'Files' }).getByRole('option');
  const code = detail.locator('.view-lines');

  await commitMenu(window, 'Unrelated', 'Browse files');
  await expect(files).toHaveText(['data.bin', 'notes.txt', 'old.ts']);
  await files.getByText('notes.txt').click();
  await expect(code).toContainText('Größe');
  await files.getByText('data.bin').click();
  await expect(detail).toContainText('Binary file, 3 B');

  await window.show('History');
  await commitMenu(window, 'Move and raise it', 'Browse files');
  await expect(files).toHaveText(['src', 'data.bin', 'notes.txt']);
  await explore.getByRole('listbox').focus();
  for (const key of ['Home', 'ArrowRight', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await detail.getByRole('button', { name: 'Blame' }).click();
  await expect(detail.locator('.blame-label .subject')).toHaveText([
    'Move and raise it',
    'Add the limit',
    'Move and raise it',
  ]);
  await code.getByText('limit').click();
  const bar = detail.getByRole('region', { name: 'Blame' });
  await expect(bar).toContainText(`Line 10Move and raise it${raised.slice(0, 7)}`);
  expect(repository.git('blame', '--porcelain', '-L10,10', 'src/限制.ts')).toContain(raised);

  await bar.getByRole('button', { name: 'Before this change' }).click();
  await expect(detail.getByRole('heading')).toHaveText('old.ts');
  await expect(code).toContainText('limit(3)');
  await expect(bar).toContainText('Line 9Add the limit');
  await expect(bar.getByRole('button', { name: 'Before this change' })).toBeDisabled();

  await window.command('Back');
  await expect(bar).toContainText('Line 10');
  await detail.getByRole('button', { name: 'File history' }).click();
  await expect(subjectsIn(window)).toHaveText(
    repository.git('log', '--follow', '--format=%s', 'src/限制.ts').split('\n'),
  );
  await commitMenu(window, 'Add the limit', 'View the file at this commit');
  await expect(detail.getByRole('heading')).toHaveText('old.ts');
});

test('a shallow clone says where its history is cut, and a guessed encoding can be overruled', async ({
  sandbox,
  launch,
}) => {
  const origin = sandbox.repository('origin');
  origin.commit('First', { 'a.txt': Buffer.from([0xec, 0xe8, 0xf0, 0x0a]) });
  origin.commit('Second', { 'b.txt': 'b\n' });
  const window = await launch(sandbox.clone(origin, 'shallow', '--no-local', '--depth=1'));
  const { detail, page } = window;

  await commitMenu(window, 'Second', 'Browse files');
  await window.explore.getByRole('option', { name: 'a.txt' }).click();
  await detail.getByRole('button', { name: /a guess/ }).click();
  await page.getByRole('menuitemcheckbox', { name: 'WINDOWS-1251' }).click();
  await expect(detail.locator('.view-lines')).toContainText('мир');
  await expect(detail.getByRole('button', { name: 'WINDOWS-1251', exact: true })).toBeVisible();

  await detail.getByRole('button', { name: 'Blame' }).click();
  await expect(detail.locator('.blame-label')).toHaveText('History is cut here');
  await detail.getByRole('button', { name: 'Show commit' }).click();
  await expect(detail).toContainText('lacks the commit before this one');
});
