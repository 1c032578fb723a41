import { z } from 'zod';
import { defaultUrls, type Provider } from '../../core/schemas/providers';

/** What the main process must know of a provider, without loading its package. */
interface ProviderApi {
  /** Derives the API's base path from whatever address the user has pasted. */
  basePath(path: string): string;
  chatPath(model: string, pastedUrl: string): string;
  /** Further paths that the assistant may post to. */
  otherPaths?: string[];
  headers?: Record<string, string>;
  keyHeader(key: string): Record<string, string>;
  modelsPath: string;
  models: z.ZodType<string[]>;
}

const chatCompletions: ProviderApi = {
  basePath: (path) => path.replace(/\/chat\/completions$/, ''),
  chatPath: () => '/chat/completions',
  keyHeader: (key) => ({ authorization: `Bearer ${key}` }),
  modelsPath: '/models',
  models: z
    .preprocess(
      (list) => (Array.isArray(list) ? { data: list } : list),
      z.object({ data: z.array(z.object({ id: z.string() })) }),
    )
    .transform(({ data }) => data.map(({ id }) => id)),
};

const namedModels = z.object({
  models: z.array(z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()).optional() })),
});

export const providerApis: Record<Provider, ProviderApi> = {
  openai: {
    ...chatCompletions,
    basePath: (path) => path.replace(/\/(?:chat\/completions|responses)$/, '') || '/v1',
    // Most servers that stand in for OpenAI know only Chat Completions.
    chatPath: (_, url) =>
      defaultUrls.openai.startsWith(`${new URL(url).origin}/`) || url.endsWith('/responses')
        ? '/responses'
        : '/chat/completions',
  },
  anthropic: {
    basePath: (path) => path.replace(/(?:\/v1(?:\/messages)?)?$/, '/v1'),
    chatPath: () => '/messages',
    headers: { 'anthropic-version': '2023-06-01' },
    keyHeader: (key) => ({ 'x-api-key': key }),
    modelsPath: '/models?limit=1000',
    models: chatCompletions.models,
  },
  google: {
    basePath: (path) => /^.*\/v1[a-z]*(?=\/|$)/.exec(path)?.[0] ?? `${path}/v1beta`,
    chatPath: (model) =>
      `/models/${encodeURIComponent(model.replace(/^models\//, ''))}:streamGenerateContent?alt=sse`,
    keyHeader: (key) => ({ 'x-goog-api-key': key }),
    modelsPath: '/models?pageSize=1000',
    models: namedModels.transform(({ models }) =>
      models
        .filter(({ supportedGenerationMethods: methods }) => methods?.includes('generateContent') ?? true)
        .map(({ name }) => name.replace(/^models\//, '')),
    ),
  },
  deepseek: chatCompletions,
  ollama: {
    basePath: (path) => path.replace(/(?:\/api(?:\/chat)?|\/v1(?:\/chat\/completions)?)?$/, '/api'),
    chatPath: () => '/chat',
    otherPaths: ['/show'],
    keyHeader: chatCompletions.keyHeader,
    modelsPath: '/tags',
    models: namedModels.transform(({ models }) => models.map(({ name }) => name)),
  },
  'openai-compatible': chatCompletions,
};
