import type { Endpoint } from '../../schemas/model';
import type { Provider } from '../../schemas/providers';
import type { ProviderAdapter } from './adapter';

const adapters: Record<Provider, () => Promise<{ adapter: ProviderAdapter }>> = {
  openai: () => import('./openai'),
  anthropic: () => import('./anthropic'),
  google: () => import('./google'),
  deepseek: () => import('./deepseek'),
  ollama: () => import('./ollama'),
  'openai-compatible': () => import('./chat-completions'),
};

/** Loads the adapter for an endpoint, importing only that provider's package. */
export async function loadAdapter({ provider, chatPath }: Endpoint): Promise<ProviderAdapter> {
  const isStandIn = provider === 'openai' && chatPath !== '/responses';
  return (await adapters[isStandIn ? 'openai-compatible' : provider]()).adapter;
}
