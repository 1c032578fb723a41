import { z } from 'zod';
import type { Destination } from './endpoint';
import { ollamaPort, rememberForwarding } from './forwarding';
import { sendToEndpoint } from './send';

const timeoutMs = 10_000;

const tagsSchema = z.object({
  models: z.array(z.object({ name: z.string(), remote_host: z.string().optional() })),
});

/** Asks an Ollama where its model runs, since any name can stand for a remote one. No content is sent. */
export async function fetchForwarding({ endpoint, query }: Destination, signal?: AbortSignal): Promise<void> {
  const { provider, url, model } = endpoint;
  if (endpoint.fromEnvironment || (provider !== 'ollama' && new URL(url).port !== ollamaPort)) return;
  const path = provider === 'ollama' ? '/tags' : '/../api/tags';
  const timeout = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]);
  const response = await sendToEndpoint({ endpoint, query }, path, { signal: timeout });
  const listed = tagsSchema.safeParse(await response.json().catch(() => null)).data?.models;
  if (!listed) return;
  const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
  const host = listed.find(({ name }) => names.includes(name.toLowerCase()))?.remote_host || undefined;
  rememberForwarding(
    endpoint,
    host && (URL.parse(host.includes('://') ? host : `https://${host}`)?.origin ?? host),
  );
}
