import { expect, test } from 'vitest';
import { startConversation } from '../../../testing/assistant';
import type { ReceivedRequest } from '../../../testing/scripted-model';
import { anthropic } from '../../../testing/wires/anthropic';
import { openRouter } from '../../../testing/wires/chat-completions';
import type { StreamedReply } from '../../../testing/wires/wire';
import { writeSetting } from '../../settings/settings';
import { ContextFull } from '../endpoint-failure';

const calls: StreamedReply['calls'] = [
  ['get_status', {}],
  ['get_branches', {}],
];
const now = { 'retry-after': '0' };

/** Makes a step for each request. It refuses a request that breaks the server's rule, and gives the next reply otherwise. */
function strictly(isRefused: (request: ReceivedRequest) => boolean, body: object, replies: StreamedReply[]) {
  const step = (request: ReceivedRequest) =>
    isRefused(request) ? { status: 400, body } : (replies.shift() ?? {});
  return Array.from({ length: 2 * replies.length }, () => step);
}

test("OpenRouter gets its reasoning details back whole, and the provider's own error is shown", async () => {
  const { model, ask } = await startConversation(openRouter);
  const reasoning = 'I should look at the status, and at the branches too.';
  const raw = JSON.stringify({ error: { message: 'Corrupted thought signature.' } });
  model.will(
    { reasoning, thoughtSignature: 'c2ln', calls },
    { status: 400, body: { error: { message: 'Provider returned error', code: 400, metadata: { raw } } } },
  );
  expect((await ask()).failure?.output).toBe('Corrupted thought signature.');
  const call = { id: expect.any(String), type: 'function', function: expect.anything() };
  expect(model.requests[1].messages.find(({ role }) => role === 'assistant')).toEqual({
    role: 'assistant',
    content: null,
    tool_calls: [call, call],
    reasoning_details: [
      { type: 'reasoning.text', text: reasoning, signature: 'c2ln', index: 0 },
      { type: 'reasoning.encrypted', data: 'c2ln', format: 'google-gemini-v1', index: 0 },
    ],
  });
});

test.each([
  ['Groq', { error: { message: "[('messages.2' : property 'reasoning_content' is unsupported)]" } }],
  ['Cerebras', { message: "property 'messages.2.assistant.reasoning_content' is unsupported" }],
  [
    'Mistral',
    { detail: [{ loc: ['assistant', 'reasoning_content'], msg: 'Extra inputs are not permitted' }] },
  ],
])('%s is sent reasoning only once', async (_name, refusal) => {
  const { model, ask } = await startConversation();
  const replies = [{ reasoning: 'Look.', calls }, { reasoning: 'Again.', calls }, { text: 'Clean.' }];
  model.will(...strictly(({ body }) => body.includes('reasoning_content'), refusal, replies));
  const answer = await ask();
  expect(answer).toMatchObject({ text: 'Clean.', failure: null });
  expect(answer.requests.map(({ status }) => status)).toEqual([200, 400, 200, 200]);
});

test('a server that misses the reasoning is not sent less of it', async () => {
  const { model, ask } = await startConversation();
  const message = 'thinking is enabled but reasoning_content is missing in assistant tool call message';
  model.will({ reasoning: 'Look.', calls }, { status: 400, message });
  expect((await ask()).failure?.output).toBe(message);
});

test('Mistral is not sent a user message straight after a tool result', async () => {
  const { model, ask } = await startConversation();
  writeSetting(null, 'assistant.maxSteps', 1);
  const isOutOfOrder = ({ messages }: ReceivedRequest) =>
    /tool,user/.test(messages.map(({ role }) => role).join());
  const refusal = { object: 'error', message: "Unexpected role 'user' after role 'tool'", code: '3230' };
  model.will(...strictly(isOutOfOrder, refusal, [{ calls }, { text: 'One.' }, { text: 'Two.' }]));
  expect([(await ask()).text, (await ask()).text]).toEqual(['One.', 'Two.']);
  expect(model.requests.map(isOutOfOrder)).toEqual([false, true, false, false]);
});

test("Claude's thinking from before the tools changed is left out, and its later thinking is kept", async () => {
  const { model, ask } = await startConversation(anthropic);
  const thinks = (thoughtSignature: string) => ({ reasoning: 'Hm.', thoughtSignature });
  const signaturesIn = ({ body }: ReceivedRequest) => body.match(/signed-\w+/g) ?? [];
  const message =
    'messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.';
  model.will({ ...thinks('signed-first'), calls }, { ...thinks('signed-second'), text: 'One.' });
  await ask();
  model.will({ status: 400, message }, { ...thinks('signed-third'), calls }, { text: 'Two.' });
  expect(await ask()).toMatchObject({ text: 'Two.', failure: null });
  expect(model.requests.slice(2).map(signaturesIn)).toEqual([
    ['signed-first', 'signed-second'],
    [],
    ['signed-third'],
  ]);
  model.will({ status: 400, message }, { status: 400, message });
  expect((await ask()).failure?.output).toBe(message);
});

test("Anthropic's 500 is tried again, and so is a stream that is overloaded before its first word", async () => {
  const { model, ask } = await startConversation(anthropic);
  model.will({ status: 500, headers: now }, { end: 'overloaded' }, { text: 'Done.' });
  expect(await ask()).toMatchObject({ text: 'Done.', failure: null });
  expect(new Set(model.requests.map(({ body }) => body)).size).toBe(1);
});

test("Qwen's errors for a long prompt, a throttle and a spent allowance are told apart", async () => {
  const { model, ask } = await startConversation();
  const quota = (message: string) => ({ status: 429, code: 'insufficient_quota', message, headers: now });
  const throttle = quota(
    'You exceeded your current quota. See https://help.aliyun.com/zh/model-studio/error-code#token-limit',
  );
  model.will(throttle, quota('Allocated quota exceeded, please increase your quota limit.'), {
    text: 'Done.',
  });
  expect(await ask()).toMatchObject({ text: 'Done.', failure: null });
  model.will(throttle, throttle, throttle);
  expect((await ask()).failure?.message).toContain('is limiting requests');
  model.will(quota('Free allocated quota exceeded.'));
  expect((await ask()).failure?.message).toContain('no credit left');
  model.will({
    status: 400,
    message: '<400> InternalError.Algo.InvalidParameter: Range of input length should be [1, 30720]',
  });
  expect((await ask()).failure).toBeInstanceOf(ContextFull);
});
