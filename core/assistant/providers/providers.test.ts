import { describe, expect, test } from 'vitest';
import { listModels, testConnection } from '../../../electron/model/health';
import { startConversation } from '../../../testing/assistant';
import { anthropic } from '../../../testing/wires/anthropic';
import { chatCompletions, deepseek } from '../../../testing/wires/chat-completions';
import { google } from '../../../testing/wires/google';
import { ollama } from '../../../testing/wires/ollama';
import { responses } from '../../../testing/wires/responses';
import type { Wire } from '../../../testing/wires/wire';
import { writeSetting } from '../../settings/settings';

const openaiStandIn: Wire = { ...chatCompletions, provider: 'openai' };
const calls: [string, object][] = [
  ['list_files', { directory: 'src' }],
  ['list_files', { depth: 1 }],
];
const thought = { reasoning: ' I should read.\n', thoughtSignature: 'c2ln' };
const has = (fields: object) => expect.objectContaining(fields);

const chat = {
  path: '/v1/chat/completions',
  modelsPath: '/v1/models',
  history: 'messages',
  thinking: [has({ role: 'assistant', reasoning_content: thought.reasoning })],
  noCalls: { tool_choice: 'none' },
};

const providers = [
  {
    ...chat,
    name: 'an OpenAI-compatible endpoint',
    wire: chatCompletions,
    asks: { stream_options: { include_usage: true } },
  },
  { ...chat, name: 'a stand-in for OpenAI', wire: openaiStandIn, asks: { store: false } },
  {
    ...chat,
    name: 'DeepSeek',
    wire: deepseek,
    path: '/chat/completions',
    modelsPath: '/models',
    asks: { model: 'scripted' },
  },
  {
    ...chat,
    name: 'OpenAI',
    wire: responses,
    path: '/v1/responses',
    history: 'input',
    asks: { store: false },
    thinking: [has({ type: 'reasoning', encrypted_content: 'c2ln' })],
  },
  {
    name: 'Anthropic',
    wire: anthropic,
    path: '/v1/messages',
    modelsPath: '/v1/models?limit=1000',
    history: 'messages',
    asks: { max_tokens: expect.any(Number), cache_control: { type: 'ephemeral' } },
    thinking: [
      has({
        content: expect.arrayContaining([
          { type: 'thinking', thinking: thought.reasoning, signature: 'c2ln' },
        ]),
      }),
    ],
    noCalls: { tool_choice: { type: 'none' } },
  },
  {
    name: 'Google',
    wire: google,
    path: '/v1beta/models/scripted:streamGenerateContent?alt=sse',
    modelsPath: '/v1beta/models?pageSize=1000',
    history: 'contents',
    asks: { systemInstruction: expect.anything() },
    thinking: [
      has({ parts: expect.arrayContaining([{ functionCall: expect.anything(), thoughtSignature: 'c2ln' }]) }),
    ],
    noCalls: { toolConfig: { functionCallingConfig: { mode: 'NONE' } } },
  },
  {
    name: 'Ollama',
    wire: ollama,
    path: '/api/chat',
    modelsPath: '/api/tags',
    history: 'messages',
    asks: { options: { num_ctx: 32_768 }, truncate: false },
    thinking: [has({ thinking: thought.reasoning }), has({ role: 'tool', tool_name: 'list_files' })],
    noCalls: expect.not.objectContaining({ tools: expect.anything() }),
  },
];

describe.each(providers)('$name', ({ wire, path, modelsPath, history, asks, thinking, noCalls }) => {
  test('runs calls, gets its thinking back unchanged, and counts tokens', async () => {
    const { model, ask } = await startConversation(wire);
    process.env.GITMANAGER_API_KEY = 'sk-own';
    model.will(
      { ...thought, calls, indexes: 'missing', tokens: [100, 20] },
      { calls, indexes: 'zero', end: 'stop' },
      { text: '读完了。', tokens: [300, 5] },
      { text: 'Again.' },
    );

    const answer = await ask();
    await ask('And now?');

    expect(answer).toMatchObject({ text: '读完了。', failure: null, notices: [] });
    expect(answer.trace).toEqual(
      [...calls, ...calls].map(([tool, args]) => ({ tool, arguments: args, state: 'done' })),
    );
    expect(answer.requests.map(({ body }) => body)).toEqual(
      model.requests.slice(0, 3).map(({ body }) => body),
    );
    expect(answer.requests.map(({ tokens }) => tokens)).toMatchObject([
      { input: 100, output: 20 },
      null,
      { input: 300, output: 5 },
    ]);
    const bodies = model.requests.map(({ body }) => JSON.parse(body));
    expect(bodies[0]).toMatchObject(asks);
    expect(bodies[1][history]).toEqual(expect.arrayContaining(thinking));
    expect(JSON.stringify(bodies[1][history])).toContain('src/auth.ts');
    for (const [position, body] of bodies.slice(0, -1).entries()) {
      expect(bodies[position + 1][history].slice(0, body[history].length)).toEqual(body[history]);
    }
    const [{ headers, ...first }] = model.requests;
    expect(first).toMatchObject({ path, key: 'sk-own' });
    expect(headers['anthropic-version']).toBe(wire === anthropic ? '2023-06-01' : undefined);
    expect(JSON.stringify(headers).match(/sk-own|unused/g)).toEqual(['sk-own']);
  });

  test('lists its models, and passes the connection test with nothing of the repository', async () => {
    const { model, repository } = await startConversation(wire);
    const signal = new AbortController().signal;
    model.will({ calls: [['ping', {}]] }, { text: 'Pong.' });
    expect(await listModels(repository)).toEqual(['another', 'scripted']);
    expect(await testConnection(repository, signal)).toMatchObject({ callsTools: true });
    expect(await testConnection(repository, signal)).toMatchObject({ callsTools: false });
    expect(model.requests[0].path).toBe(modelsPath);
    expect(model.requests[1].body.length).toBeLessThan(600);
  });

  test('waits out a rate limit, keeps a broken answer for a retry, and stops at its limits', async () => {
    const { model, ask, newWriter } = await startConversation(wire);
    const writer = newWriter();
    for (const end of ['overloaded', 'cut', 'ends'] as const) {
      model.will({ status: 429, headers: { 'retry-after': '0' } }, { text: 'Half an', end });
      const { text, failure } = await ask('Why?', { writer });
      expect([text, failure?.message]).toEqual(['Half an', 'The endpoint broke off its answer.']);
      if (end === 'overloaded') expect(failure?.output).toBe('Overloaded');
    }
    writeSetting(null, 'assistant.maxSteps', 1);
    model.will({ calls }, { text: 'A long', end: 'length' });
    expect(await ask('Why?', { writer })).toMatchObject({
      text: 'A long',
      notices: [expect.stringContaining('length limit'), expect.stringContaining('steps')],
    });
    expect(new Set(model.requests.slice(0, 7).map(({ body }) => body)).size).toBe(1);
    expect(JSON.parse(model.requests[7].body)).toMatchObject(noCalls);
  });
});
