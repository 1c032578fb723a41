import type { Endpoint } from '../../schemas/model';
import type { Provider } from '../../schemas/providers';
import type { Dialect } from './adapter';

const dialects: Record<Provider, () => Promise<{ dialect: Dialect }>> = {
  openai: () => import('./openai'),
  anthropic: () => import('./anthropic'),
  google: () => import('./google'),
  deepseek: () => import('./deepseek'),
  ollama: () => import('./ollama'),
  'openai-compatible': () => import('./chat-completions'),
};

/** Loads only the package that is needed. */
export async function loadDialect({ provider, chatPath }: Endpoint): Promise<Dialect> {
  const isStandIn = provider === 'openai' && chatPath !== '/responses';
  return (await dialects[isStandIn ? 'openai-compatible' : provider]()).dialect;
}
