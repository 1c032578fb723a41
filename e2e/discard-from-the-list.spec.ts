import { changesIn } from './support/changes';
import { expect, test } from './support/fixtures';
import { approve, undo } from './support/plans';

test('Delete discards only what is unstaged; that and a commit can be undone', async ({
  sandbox,
  launch,
}) => {
  const project = sandbox.repository();
  const start = project.commit('Start', { a: 'committed\n' });
  project.write({ a: 'staged\n' }).git('add', 'a');
  project.write({ a: 'on disk\n', '*.json': '', 'foo.json': '' });
  const window = await launch(project, { workspace: 'Changes' });
  const { staged, unstaged, summary, button } = changesIn(window);

  await unstaged.filter({ hasText: '*.json' }).click();
  await window.page.keyboard.press('Shift+ArrowDown');
  await window.page.keyboard.press('Delete');
  await approve(window);
  await expect(unstaged).toHaveText([/foo\.json/]);
  expect(project.read('a')).toBe('staged\n');
  await undo(window);
  await expect(unstaged).toHaveCount(3);
  expect(project.read('a')).toBe('on disk\n');

  await summary.fill('Change a');
  await button('Commit 1 file').click();
  await expect(staged).toHaveCount(0);
  await undo(window);
  await expect(staged).toHaveCount(1);
  expect(project.git('rev-parse', 'HEAD')).toBe(start);
  expect(project.git('show', ':a')).toBe('staged');
});
