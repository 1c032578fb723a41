import { createOpenAI } from '@ai-sdk/openai';
import type { ProviderAdapter } from './adapter';

export const adapter: ProviderAdapter = {
  model: (connection, { model }) => createOpenAI(connection).responses(model),
  // With storage off, the reasoning comes back encrypted and is carried in the history.
  options: { openai: { store: false } },
  noCalls: { tool_choice: 'none' },
};
