import { expect, test } from 'vitest';
import { startConversation } from '../../testing/assistant';
import { writeSetting } from '../settings/settings';
import { ContextFull } from './endpoint-failure';

const full = { status: 400, code: 'context_length_exceeded' };

async function startOutgrown() {
  const started = await startConversation();
  started.project.write({ 'long.txt': `${'teapot '.repeat(10)}\n`.repeat(200) });
  started.model.will({ calls: [['read_file', { path: 'long.txt' }]] }, { text: 'It lists teapots.' }, full);
  await started.ask('What is in it?');
  const writer = started.newWriter();
  expect((await started.ask('How many?', { writer })).failure).toBeInstanceOf(ContextFull);
  return { ...started, goOn: () => started.ask('How many?', { writer, fromSummary: true }) };
}

test('a conversation that has outgrown the context goes on from a summary, whose citations still count', async () => {
  const { model, goOn } = await startOutgrown();
  model.will(full, { text: 'They asked about long.txt.' }, { text: 'Many long.txt:1-200.' });

  const answer = await goOn();

  const [first, second, resumed] = model.requests.slice(3).map(({ messages }) => messages);
  expect(String(second[1].content).length).toBeLessThan(String(first[1].content).length * 0.7);
  expect(second[1].content).toMatch(/What is in it\?.*long\.txt.*It lists teapots\..*How many\?/s);
  expect(resumed.slice(1)).toEqual([
    { role: 'user', content: expect.stringMatching(/They asked about long\.txt\..*How many\?$/s) },
  ]);
  expect(answer).toMatchObject({
    text: expect.stringMatching(/^Many/),
    citations: [{ verified: true }],
    notices: [expect.stringContaining('summary')],
  });
  expect(answer.requests.map(({ status }) => status)).toEqual([400, 400, 200, 200]);
});

test('a summary that fails leaves the conversation as it was, and none is made of what may not be shared', async () => {
  const { model, repository, goOn } = await startOutgrown();
  model.will({ status: 500 }, { status: 500 }, { text: 'Nothing yet.' }, { text: 'I cannot tell.' });
  await goOn();
  await goOn();
  expect(model.requests[4].body).toBe(model.requests[3].body);

  writeSetting(repository, 'sharing.content', false);
  expect((await goOn()).text).toBe('I cannot tell.');
  for (const { body } of model.requests.slice(5)) expect(body).not.toContain('teapot');
});
