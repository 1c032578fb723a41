import { expect, test } from 'vitest';
import type { Provider } from '../../core/schemas/providers';
import { readOwnSettings, writeSetting } from '../../core/settings/settings';
import { openRepository } from '../../core/settings/trust';
import { sandbox } from '../../testing/isolate';
import { readDestination, writeChoice } from './endpoint';
import { findKey } from './keys';

// Addresses are only worked out here. Nothing is sent.
test.each<[Provider, string, string]>([
  ['openai', '', 'https://api.openai.com/v1/responses'],
  ['openai', 'https://api.openai.com/', 'https://api.openai.com/v1/responses'],
  ['openai', 'https://a.test/openai/v1/', 'https://a.test/openai/v1/chat/completions'],
  ['anthropic', '', 'https://api.anthropic.com/v1/messages'],
  ['anthropic', 'https://a.test/anthropic', 'https://a.test/anthropic/v1/messages'],
  ['anthropic', 'https://a.test/v1/messages', 'https://a.test/v1/messages'],
  ['google', '', 'https://generativelanguage.googleapis.com/v1beta/models/m:streamGenerateContent?alt=sse'],
  ['google', 'https://a.test/v1/models', 'https://a.test/v1/models/m:streamGenerateContent?alt=sse'],
  ['deepseek', '', 'https://api.deepseek.com/chat/completions'],
  ['ollama', '', 'http://localhost:11434/api/chat'],
  ['ollama', 'http://a.test:11434/v1', 'http://a.test:11434/api/chat'],
  ['ollama', 'http://a.test/api/', 'http://a.test/api/chat'],
])('%s at "%s" is asked at %s', (provider, baseUrl, expected) => {
  writeChoice(null, { provider, baseUrl, model: 'm' });
  const { url, chatPath } = readDestination(null)?.endpoint ?? {};
  expect(`${url}${chatPath}`).toBe(expected);
});

test("another provider does not inherit a URL, and only the environment's own endpoint counts as agreed", async () => {
  const repository = await openRepository(sandbox.repository().root);
  writeChoice(null, { provider: 'openai', baseUrl: 'https://a.test/v1', model: 'm' });
  const endpoint = () => readDestination(repository)?.endpoint;

  process.env.GITMANAGER_PROVIDER = 'openai';
  expect(endpoint()).toMatchObject({ url: 'https://a.test/v1', fromEnvironment: false });
  process.env.GITMANAGER_PROVIDER = 'deepseek';
  expect(endpoint()).toMatchObject({ url: 'https://api.deepseek.com', fromEnvironment: true });
  delete process.env.GITMANAGER_PROVIDER;
  writeSetting(repository, 'assistant.provider', 'ollama');
  expect(endpoint()).toMatchObject({ url: 'http://localhost:11434/api', fromEnvironment: false });
});

test("the environment's key stays with the global endpoint that it found, whatever is chosen later", async () => {
  const choose = (baseUrl: string) => writeChoice(null, { provider: 'openai', baseUrl, model: 'm' });
  process.env.GITMANAGER_API_KEY = 'sk-for-a';
  choose('https://a.test/v1');
  expect((await findKey('https://own.test/v1')).key).toBeNull();
  expect((await findKey('https://a.test/v1')).key).toBe('sk-for-a');
  choose('https://b.test/v1');
  expect((await findKey('https://b.test/v1')).key).toBeNull();
});

test.each(['https://me:hunter2@a.test/v1', 'https://hunter2@a.test', 'me:hunter2@a.test'])(
  '%s is refused, not stored and not repeated',
  (baseUrl) => {
    expect(() => writeChoice(null, { provider: 'openai', baseUrl, model: 'm' })).toThrow(
      /^(?!.*hunter2).*password/,
    );
    expect(readOwnSettings(null)).toEqual({});
  },
);
