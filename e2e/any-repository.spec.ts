import { watch } from 'node:fs';
import { repositoryStates } from '../testing/repository-states';
import { changesIn } from './support/changes';
import { expect, test } from './support/fixtures';
import { commitMenu, commitRow, commitRows } from './support/history';
import { approve, undo } from './support/plans';

for (const [state, build] of Object.entries(repositoryStates)) {
  test(`with ${state}, work is committed, reset away and brought back`, async ({ sandbox, launch }) => {
    const repository = build(sandbox).write({ 'a.txt': 'edited text\n' });
    const window = await launch(repository, { workspace: 'Changes' });
    const { unstaged, staged, summary, button } = changesIn(window);
    await unstaged.click();
    await expect(window.detail).toContainText('edited text');
    await button('Stage all').click();
    await expect(staged).toHaveCount(1);
    await summary.fill('Third');
    await summary.press('ControlOrMeta+Enter');
    await expect(staged).toHaveCount(0);

    repository.write({ 'a.txt': 'unsaved\n' });
    await expect(unstaged).toHaveCount(1);
    await window.show('History');
    await expect(commitRow(window, 'Third')).toBeVisible();
    await commitMenu(window, 'Second', 'Reset to here', 'Hard');
    await approve(window);
    expect(repository.read('a.txt')).toBe('new text\n');
    await undo(window, 'Reset');
    expect([repository.git('log', '-1', '--format=%s'), repository.read('a.txt')]).toEqual([
      'Third',
      'unsaved\n',
    ]);
  });
}

test('the window follows a long rebase in a terminal without ever taking index.lock', async ({
  sandbox,
  launch,
}) => {
  const repository = sandbox.repository();
  repository.commit('Start', { 'start.txt': 'start\n' });
  repository.git('switch', '--create', 'topic');
  for (let step = 1; step <= 40; step++) repository.commit(`Step ${step}`, { [`${step}.txt`]: 'text\n' });
  const window = await launch(repository);
  await expect(commitRows(window).first()).toContainText('Step 40');

  repository.git('rebase', '--force-rebase', '--exec', 'touch start.txt && git status', 'main');
  repository.git('commit', '--amend', '-m', 'Rebased');
  const touched: string[] = [];
  const watcher = watch(repository.path('.git'), (_, name) => touched.push(name));
  repository.write({ 'start.txt': 'start\n', '1.txt': 'edited\n' });
  await expect(commitRow(window, 'Rebased')).toBeVisible();
  await window.show('Changes');
  await changesIn(window).unstaged.click();
  await expect(window.detail).toContainText('edited');
  await window.idle();
  watcher.close();
  expect(touched.filter((name) => name.startsWith('index'))).toEqual([]);
});
