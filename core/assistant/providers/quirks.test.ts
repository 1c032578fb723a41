import { expect, test } from 'vitest';
import { startConversation } from '../../../testing/assistant';
import { deepseek } from '../../../testing/wires/chat-completions';
import { ollama } from '../../../testing/wires/ollama';
import { writeSetting } from '../../settings/settings';
import { ContextFull } from '../endpoint-failure';

test("DeepSeek's reasoning outlasts the next question under an older model's name too", async () => {
  const { model, ask } = await startConversation(deepseek);
  process.env.GITMANAGER_MODEL = 'deepseek-reasoner';
  model.will(
    { reasoning: 'I should look.', calls: [['get_status', {}]] },
    { text: 'One.' },
    { text: 'Two.' },
  );
  await ask();
  await ask();
  expect(model.requests[2].messages[2].reasoning_content).toBe('I should look.');
});

test('Ollama is not sent what it would cut, and its words in the last line are kept', async () => {
  const ending = () => JSON.stringify({ message: { role: 'assistant', content: ' end.' }, done: true });
  const { model, ask } = await startConversation({ ...ollama, ending });
  model.will({ text: 'The' });
  expect(await ask()).toMatchObject({ text: 'The end.', failure: null });
  writeSetting(null, 'assistant.contextSize', 2048);
  expect((await ask('Why? '.repeat(2000))).failure).toBeInstanceOf(ContextFull);
  expect(model.requests).toHaveLength(1);
});

test('a field that a strict server refuses is left out from then on', async () => {
  const { model, ask } = await startConversation();
  model.will(
    { status: 422, message: 'stream_options: extra inputs are not permitted' },
    { text: 'One.' },
    { text: 'Two.' },
  );
  expect([(await ask()).text, (await ask()).text]).toEqual(['One.', 'Two.']);
  expect(model.requests.map(({ body }) => body.includes('stream_options'))).toEqual([true, false, false]);
});
