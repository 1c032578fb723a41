import { createDeepSeek } from '@ai-sdk/deepseek';
import type { ProviderAdapter } from './adapter';

/**
 * Adds the `index` that the package requires on each tool call. If all calls have the same index, it
 * distinguishes them by id.
 */
function withIndexes(line: string): string {
  if (!line.startsWith('data:') || !line.includes('"tool_calls"')) return line;
  const chunk = JSON.parse(line.slice('data:'.length), (name, value) =>
    name === 'tool_calls' && Array.isArray(value)
      ? value.map((call) => ({ ...call, index: call.index ?? 0 }))
      : value,
  );
  return `data: ${JSON.stringify(chunk)}`;
}

export const adapter: ProviderAdapter = {
  // For older model names the package drops reasoning at each user message, which the API rejects. So the
  // real name is set in `adjust`.
  model: (connection) => createDeepSeek(connection)('current'),
  adjust: (body, { model }) => ({ ...body, model }),
  noCalls: { tool_choice: 'none' },
  repair: withIndexes,
  takesImages: async ({ model }) => /vision|-vl|^deepseek-flash/i.test(model),
};
