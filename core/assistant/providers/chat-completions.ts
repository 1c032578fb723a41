import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { defaultUrls } from '../../schemas/providers';
import type { Dialect } from './adapter';

/** Also for what stands in for OpenAI: this package keeps the reasoning and signatures that OpenAI's drops. */
export const dialect: Dialect = {
  model: (connection, { model }) =>
    createOpenAICompatible({ ...connection, name: 'endpoint', includeUsage: true })(model),
  noCalls: { tool_choice: 'none' },
  adjust: (body, { provider, url }) =>
    provider === 'openai' || url === defaultUrls.openai ? { ...body, store: false } : body,
};
