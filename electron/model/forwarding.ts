import type { Endpoint } from '../../core/schemas/model';

type Model = Pick<Endpoint, 'provider' | 'url' | 'model' | 'local'>;

const ollamaCloud = 'https://ollama.com';
export const ollamaPort = '11434';

/** By endpoint and model, the remote host that Ollama last named, if any. */
const answers = new Map<string, string | undefined>();

/** The host that an Ollama passes requests for this model on to, as far as is known without asking it. */
export function knownForwarding({ provider, url, model, local }: Model): string | undefined {
  const mayBeOllama = provider === 'ollama' || local || new URL(url).port === ollamaPort;
  const byName = mayBeOllama && /cloud(?::latest)?$/i.test(model.trim()) ? ollamaCloud : undefined;
  const host = answers.get(`${url} ${model}`) ?? byName;
  return host === new URL(url).origin ? undefined : host;
}

export function rememberForwarding({ url, model }: Model, host: string | undefined): void {
  answers.set(`${url} ${model}`, host);
}
