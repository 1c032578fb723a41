import { z } from 'zod';
import { msg } from './message';
import { Refusal } from './refusal';

export const providerSchema = z.enum([
  'openai',
  'anthropic',
  'google',
  'deepseek',
  'ollama',
  'openai-compatible',
]);

/** The API that an endpoint speaks. */
export type Provider = z.infer<typeof providerSchema>;

/** Each provider's default base URL. */
export const defaultUrls: Record<Provider, string> = {
  openai: 'https://api.openai.com/v1',
  anthropic: 'https://api.anthropic.com/v1',
  google: 'https://generativelanguage.googleapis.com/v1beta',
  deepseek: 'https://api.deepseek.com',
  ollama: 'http://localhost:11434/api',
  'openai-compatible': '',
};

/** The provider, URL and model that the user chose. An empty `baseUrl` means the provider's default. */
export const modelChoiceSchema = z.object({
  provider: providerSchema,
  baseUrl: z.string(),
  model: z.string(),
});

export type ModelChoice = z.infer<typeof modelChoiceSchema>;

export const presets = {
  openai: { provider: 'openai', baseUrl: '' },
  anthropic: { provider: 'anthropic', baseUrl: '' },
  google: { provider: 'google', baseUrl: '' },
  deepseek: { provider: 'deepseek', baseUrl: '' },
  ollama: { provider: 'ollama', baseUrl: '' },
  'lm-studio': { provider: 'openai-compatible', baseUrl: 'http://localhost:1234/v1' },
  openrouter: { provider: 'openai-compatible', baseUrl: 'https://openrouter.ai/api/v1' },
  qwen: { provider: 'openai-compatible', baseUrl: 'https://dashscope.aliyuncs.com/compatible-mode/v1' },
  'openai-compatible': { provider: 'openai-compatible', baseUrl: '' },
} as const satisfies Record<string, Omit<ModelChoice, 'model'>>;

export type Preset = keyof typeof presets;
export const presetNames = Object.keys(presets) as Preset[];

/** Parses an endpoint's base URL. The refusal never repeats the text, which may contain a password. */
export function parseBaseUrl(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new Refusal(
    'invalid_settings',
    msg`The endpoint must be an http or https URL with no password in it.`,
    msg`Correct it in Settings or in GITMANAGER_BASE_URL, and enter the key separately.`,
  );
}
