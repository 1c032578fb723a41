import { expect, test } from 'vitest';
import { startConversation } from '../../testing/assistant';
import { AnswerWriter } from './answer';
import { draftMessage } from './commit-message';
import type { AssistantHost } from './host';

const draft = (host: AssistantHost) =>
  draftMessage(host, new AnswerWriter(host), new AbortController().signal);

test('the draft is made from what is staged and from recent messages', async () => {
  const { model, project, host } = await startConversation();
  const token = `ghp_${'a1'.repeat(18)}`;
  project.commit(`feat(cart): round totals\n\nSums drifted by a cent under ${token}.`);
  project.write({ 'tax.ts': `staged text ${token}\n`, '.env': 'TOKEN=hunter2\n' }).git('add', '--all');
  project.write({ 'README.md': 'unstaged text\n' });
  model.will({ text: '```text\nfeat(tax): add rates\n\nBecause.\n```' });

  expect(await draft(host)).toBe('feat(tax): add rates\n\nBecause.');

  const [{ body }] = model.requests;
  for (const sent of ['+staged text', 'feat(cart): round totals', 'drifted']) expect(body).toContain(sent);
  for (const kept of ['unstaged text', 'hunter2', token]) expect(body).not.toContain(kept);
});

test('a first commit gets a draft too', async () => {
  const { model, project, host } = await startConversation();
  project.git('checkout', '--quiet', '--orphan', 'fresh');
  model.will({ text: 'Start the shop' });
  expect(await draft(host)).toBe('Start the shop');
});

test('with nothing staged, the model is not asked', async () => {
  const { model, host } = await startConversation();
  await expect(draft(host)).rejects.toThrow('Nothing is staged.');
  expect(model.requests).toEqual([]);
});
