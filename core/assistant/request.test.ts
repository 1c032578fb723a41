import { expect, test, vi } from 'vitest';
import { startConversation } from '../../testing/assistant';
import { inEnglish } from '../schemas/message';

const calls: [string, object][] = [
  ['read_file', { path: 'README.md' }],
  ['read_file', { path: 'src/auth.ts' }],
  ['get_status', {}],
];

test.each([{ indexes: 'missing' }, { indexes: 'zero' }, { end: 'stop' }] as const)(
  'streamed tool calls run with %o',
  async (quirk) => {
    const { model, ask } = await startConversation();
    model.will({ calls, ...quirk }, { text: 'Read.' });
    expect(await ask()).toMatchObject({ text: 'Read.', failure: null });
    expect(model.requests[1].results).toMatchObject([
      expect.stringMatching(/^README.md:1-3/),
      expect.stringMatching(/^src.auth.ts:1-5/),
      expect.stringContaining('branch: main'),
    ]);
  },
);

test('reasoning and thought signatures go back unchanged, and stay out of the answer', async () => {
  const { model, ask } = await startConversation();
  model.will({ calls, reasoning: ' I should read.\n', thoughtSignature: 'c2ln' }, { text: 'Read.' });
  expect((await ask()).text).toBe('Read.');
  const { reasoning_content, tool_calls } = model.requests[1].messages[2];
  expect(reasoning_content).toBe(' I should read.\n');
  expect(tool_calls?.[0].extra_content).toEqual({ google: { thought_signature: 'c2ln' } });
});

test('a rate limit is waited out, in plain sight', async () => {
  const { model, ask, newWriter } = await startConversation();
  model.will({ status: 429, headers: { 'retry-after': '1' } }, { text: 'At last.' });
  const writer = newWriter();
  const delay = vi.spyOn(writer, 'delay');
  expect(await ask('Why?', { writer })).toMatchObject({ text: 'At last.', failure: null });
  expect(inEnglish(delay.mock.calls)).toEqual([['The endpoint is busy. Trying again in 1 s.'], [null]]);
});

test('a wait can be stopped', async () => {
  const { model, ask, newWriter } = await startConversation();
  model.will({ status: 429, headers: { 'retry-after': '60' } });
  const [writer, stopper] = [newWriter(), new AbortController()];
  const asked = ask('Why?', { writer, signal: stopper.signal });
  await vi.waitUntil(() => writer.snapshot().delay, 30_000);
  stopper.abort();
  expect((await asked).failure?.code).toBe('cancelled');
  expect(model.requests).toHaveLength(1);
});

test.each([
  [{ status: 429, code: 'insufficient_quota' }, 'no credit left', 1],
  [{ status: 402 }, 'no credit left', 1],
  [{ status: 401 }, 'refused the key', 1],
  [{ status: 404 }, 'no such model', 1],
  [{ status: 400, code: 'context_length_exceeded' }, 'too long', 1],
  [{ status: 429, headers: { 'retry-after': '3600' } }, 'limiting requests', 1],
  [{ status: 429, headers: { 'retry-after': '0' } }, 'limiting requests', 3],
  [{ status: 500 }, 'error 500', 1],
])('%o says "%s", and stops after %i request(s)', async (reply, cause, requests) => {
  const { model, ask } = await startConversation();
  const refusing = { ...reply, message: 'In its own words' };
  model.will(refusing, refusing, refusing);
  const { failure } = await ask();
  expect(failure?.message).toContain(cause);
  expect(failure).toMatchObject({ code: 'model_unavailable', output: 'In its own words' });
  expect(model.requests).toHaveLength(requests);
});

test.each(['cut', 'overloaded'] as const)(
  'a stream that is %s keeps its words, and a retry repeats only that request',
  async (end) => {
    const { model, ask, newWriter } = await startConversation();
    model.will({ text: 'Reading.', calls }, { text: 'Half an', end }, { text: 'A whole answer.' });
    const writer = newWriter();

    const broken = await ask('Why?', { writer });
    expect(broken.text).toBe('Reading.\n\nHalf an');
    expect(broken.failure?.message).toContain('broke off');

    const retried = await ask('Why?', { writer });
    expect(retried).toMatchObject({ text: 'Reading.\n\nA whole answer.', failure: null });
    expect(model.requests[2].body).toBe(model.requests[1].body);
  },
);

test('an answer that is cut at the length limit, or is empty, says so', async () => {
  const { model, ask } = await startConversation();
  model.will({ text: 'A long', end: 'length' }, { text: '' });
  expect((await ask()).notices).toEqual([expect.stringContaining('length limit')]);
  expect((await ask()).failure?.message).toContain('empty answer');
});
