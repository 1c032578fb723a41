import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { defaultUrls } from '../../schemas/providers';
import type { ProviderAdapter } from './adapter';
import { detailsExtractor, keepDetails, withDetailsOnMessages } from './reasoning-details';

/**
 * The adapter for OpenAI-compatible servers, and for proxies of OpenAI. This package keeps the reasoning and
 * signatures that OpenAI's package drops.
 */
export const adapter: ProviderAdapter = {
  model: (connection, { model }) =>
    createOpenAICompatible({
      ...connection,
      name: 'endpoint',
      includeUsage: true,
      metadataExtractor: detailsExtractor,
    })(model),
  noCalls: { tool_choice: 'none' },
  keep: keepDetails,
  adjust: (body, { provider, url }) => ({
    ...withDetailsOnMessages(body),
    ...((provider === 'openai' || url === defaultUrls.openai) && { store: false }),
  }),
};
