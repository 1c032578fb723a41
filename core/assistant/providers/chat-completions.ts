import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { defaultUrls } from '../../schemas/providers';
import type { ProviderAdapter } from './adapter';

/**
 * The adapter for OpenAI-compatible servers, and for proxies of OpenAI. This package keeps the reasoning and
 * signatures that OpenAI's package drops.
 */
export const adapter: ProviderAdapter = {
  model: (connection, { model }) =>
    createOpenAICompatible({ ...connection, name: 'endpoint', includeUsage: true })(model),
  noCalls: { tool_choice: 'none' },
  adjust: (body, { provider, url }) =>
    provider === 'openai' || url === defaultUrls.openai ? { ...body, store: false } : body,
};
