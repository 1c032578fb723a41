import { expect } from './support/fixtures';
import { ask, test } from './support/model';
import { approve, cardIn, undo } from './support/plans';

test('a rebase that the assistant proposes waits for approval, and can be undone', async ({
  sandbox,
  launch,
  model,
}) => {
  const repository = sandbox.repository();
  repository.commit('Base', { 'base.txt': 'base\n' });
  const main = repository.commit('On main', { 'main.txt': 'main\n' });
  repository.git('switch', '--quiet', '--create', 'topic', 'HEAD~1');
  const topic = repository.commit('On topic', { 'topic.txt': 'topic\n' });
  const operation = { kind: 'rebase', onto: 'main' };
  model.will(
    { calls: [['propose_plan', { operation, reason: 'Asked for' }]] },
    { text: 'Here is the plan.' },
  );
  const window = await launch(repository, { env: model.env });

  await ask(window, 'Rebase onto main');
  await expect(cardIn(window.assistant)).toContainText('main');
  await window.idle();
  expect(repository.git('rev-parse', 'HEAD')).toBe(topic);

  await approve(window, window.assistant);
  await expect.poll(() => repository.git('rev-parse', 'topic~1')).toBe(main);
  await undo(window);
  await expect.poll(() => repository.git('rev-parse', 'topic')).toBe(topic);
});
