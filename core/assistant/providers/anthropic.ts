import { createAnthropic } from '@ai-sdk/anthropic';
import type { ProviderAdapter } from './adapter';

export const adapter: ProviderAdapter = {
  model: (connection, { model }) => createAnthropic(connection)(model),
  // Each request repeats the previous one, and Anthropic caches that prefix only when asked to.
  options: { anthropic: { cacheControl: { type: 'ephemeral' } } },
  noCalls: { tool_choice: { type: 'none' } },
};
