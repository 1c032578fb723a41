import { createAnthropic } from '@ai-sdk/anthropic';
import type { Dialect } from './adapter';

export const dialect: Dialect = {
  model: (connection, { model }) => createAnthropic(connection)(model),
  // Each request repeats the one before, which Anthropic caches only when asked.
  options: { anthropic: { cacheControl: { type: 'ephemeral' } } },
  noCalls: { tool_choice: { type: 'none' } },
};
