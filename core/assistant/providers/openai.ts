import { createOpenAI } from '@ai-sdk/openai';
import type { Dialect } from './adapter';

export const dialect: Dialect = {
  model: (connection, { model }) => createOpenAI(connection).responses(model),
  // The reasoning then comes back encrypted, and is carried in the history.
  options: { openai: { store: false } },
  noCalls: { tool_choice: 'none' },
};
