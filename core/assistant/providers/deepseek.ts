import { createDeepSeek } from '@ai-sdk/deepseek';
import type { Dialect } from './adapter';

/** The package insists on an `index`, but tells calls apart by their ids when all have the same. */
function withIndexes(line: string): string {
  if (!line.startsWith('data:') || !line.includes('"tool_calls"')) return line;
  const chunk = JSON.parse(line.slice('data:'.length), (name, value) =>
    name === 'tool_calls' && Array.isArray(value)
      ? value.map((call) => ({ ...call, index: call.index ?? 0 }))
      : value,
  );
  return `data: ${JSON.stringify(chunk)}`;
}

export const dialect: Dialect = {
  // Under its older names the package drops reasoning at each user message, and the API refuses that.
  model: (connection) => createDeepSeek(connection)('current'),
  adjust: (body, { model }) => ({ ...body, model }),
  noCalls: { tool_choice: 'none' },
  repair: withIndexes,
  takesImages: async ({ model }) => /vision|-vl|^deepseek-flash/i.test(model),
};
