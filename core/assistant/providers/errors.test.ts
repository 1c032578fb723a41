import { expect, test } from 'vitest';
import { startConversation } from '../../../testing/assistant';
import { anthropic } from '../../../testing/wires/anthropic';
import { deepseek } from '../../../testing/wires/chat-completions';
import { google } from '../../../testing/wires/google';
import { ollama } from '../../../testing/wires/ollama';
import { responses } from '../../../testing/wires/responses';
import { namedEvent, type Wire } from '../../../testing/wires/wire';

const openaiError = (code: string, message: string) => ({ error: { message, type: 'error', code } });
const anthropicError = (type: string, message: string) => ({ type: 'error', error: { type, message } });
const googleError = (status: string, message: string, ...details: object[]) => ({
  error: { message, status, details },
});
const [key, credit, full] = ['refused the key', 'no credit left', 'too long for this model'];

test.each<[string, Wire, [number, object, string][]]>([
  [
    'OpenAI',
    responses,
    [
      [401, openaiError('invalid_api_key', 'Incorrect API key provided'), key],
      [429, openaiError('insufficient_quota', 'You exceeded your current quota'), credit],
      [
        400,
        openaiError('context_length_exceeded', 'Your input exceeds the context window of this model.'),
        full,
      ],
    ],
  ],
  [
    'Anthropic',
    anthropic,
    [
      [401, anthropicError('authentication_error', 'invalid x-api-key'), key],
      [400, anthropicError('invalid_request_error', 'Your credit balance is too low'), credit],
      [402, anthropicError('billing_error', 'Payment required'), credit],
      [
        400,
        anthropicError('invalid_request_error', 'prompt is too long: 210000 tokens > 200000 maximum'),
        full,
      ],
    ],
  ],
  [
    'Google',
    google,
    [
      [400, googleError('INVALID_ARGUMENT', 'API key expired.', { reason: 'API_KEY_INVALID' }), key],
      [429, googleError('RESOURCE_EXHAUSTED', 'Your prepayment credits are depleted.'), credit],
      [
        429,
        googleError('RESOURCE_EXHAUSTED', 'Quota exceeded', { retryDelay: '3600s' }),
        'limiting requests',
      ],
      [
        400,
        googleError(
          'INVALID_ARGUMENT',
          'The input token count (9) exceeds the maximum number of tokens allowed (8).',
        ),
        full,
      ],
    ],
  ],
  [
    'DeepSeek',
    deepseek,
    [
      [401, openaiError('invalid_request_error', 'Authentication Fails'), key],
      [402, openaiError('invalid_request_error', 'Insufficient Balance'), credit],
      [
        400,
        openaiError('invalid_request_error', "This model's maximum context length is 131072 tokens."),
        full,
      ],
    ],
  ],
  [
    'Ollama',
    ollama,
    [
      [401, { error: 'unauthorized' }, key],
      [404, { error: "model 'scripted' not found" }, 'no such model'],
      [400, { error: 'the input length exceeds the context length' }, full],
    ],
  ],
])("%s's errors are explained, and not repeated", async (_name, wire, errors) => {
  const { model, ask } = await startConversation(wire);
  for (const [status, body, cause] of errors) {
    model.will({ status, body });
    const { failure } = await ask();
    expect(failure?.message).toContain(cause);
    expect(JSON.stringify(body)).toContain(`"${failure?.output}"`);
  }
  expect(model.requests).toHaveLength(errors.length);
});

test.each([
  ['insufficient_quota', credit],
  ['context_length_exceeded', full],
  ['invalid_prompt', 'broke off'],
])('%s inside a stream is explained by its code, whatever the conversation is about', async (code, cause) => {
  const overloaded = namedEvent('error', { sequence_number: 1, code, message: 'No.', param: null });
  const { model, ask } = await startConversation({ ...responses, overloaded });
  model.will({ end: 'overloaded' }, { text: 'Half', end: 'overloaded' });
  expect((await ask('What is a context window?')).failure?.message).toContain(cause);
  expect((await ask('And a credit balance?')).failure?.message).toContain(cause);
});
