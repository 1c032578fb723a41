import { statusFailure } from '../../core/assistant/endpoint-failure';
import { requireEndpoint } from '../../core/assistant/host';
import type { Repository } from '../../core/git/repository';
import { type Message, msg } from '../../core/schemas/message';
import type { ConnectionTest } from '../../core/schemas/model';
import { Refusal } from '../../core/schemas/refusal';
import { readSettings } from '../../core/settings/settings';
import { type Destination, requireDestination } from './endpoint';
import { modelStatus, requireEnabled } from './host';
import { readFromKeychain } from './keys';
import { providerApis } from './provider-apis';
import { sendToEndpoint } from './send';

const timeoutMs = 10_000;

export async function checkKeychain(): Promise<Message> {
  await readFromKeychain('health check');
  return msg`The system keychain can be used.`;
}

/** `null` when the endpoint keeps no list. Asking costs nothing, and sends no content. */
async function fetchModels(destination: Destination): Promise<string[] | null> {
  const { provider, url } = destination.endpoint;
  const { modelsPath, models } = providerApis[provider];
  const response = await sendToEndpoint(destination, modelsPath, { signal: AbortSignal.timeout(timeoutMs) });
  if (response.ok) return models.safeParse(await response.json().catch(() => null)).data ?? null;
  if (response.status === 404 || response.status === 405) return null;
  throw statusFailure(url, response.status, await response.text());
}

export async function listModels(repository: Repository | null): Promise<string[]> {
  requireEnabled(repository);
  const destination = requireDestination(repository);
  const models = await fetchModels(destination);
  if (models?.length) return [...new Set(models)].sort();
  throw new Refusal(
    'not_found',
    msg`${destination.endpoint.url} lists no models.`,
    msg`Check the provider and the URL, or type the model's name.`,
  );
}

export async function checkEndpoint(repository: Repository | null): Promise<Message> {
  if (!readSettings(repository)['assistant.enabled']) return msg`The assistant is turned off.`;
  const { url, model, provider } = requireEndpoint(modelStatus(repository).endpoint);
  const models = await fetchModels(requireDestination(repository));
  if (!models) return msg`${url} answers, but does not list its models. Check the URL.`;
  return models.includes(model) || models.includes(`${model}:latest`)
    ? msg`${url} answers as ${provider}, and offers ${model}.`
    : msg`${url} answers, but does not list ${model}. Try it with "gitmanager model test".`;
}

/** Asks the model itself for a tool call. Nothing of a repository is sent, so no consent is needed. */
export async function testConnection(
  repository: Repository | null,
  signal: AbortSignal,
): Promise<ConnectionTest> {
  requireEnabled(repository);
  const endpoint = requireEndpoint(modelStatus(repository).endpoint);
  const destination = requireDestination(repository);
  const { requestReply } = await import('../../core/assistant/request');
  const { calls } = await requestReply({
    endpoint,
    host: {
      status: async () => modelStatus(repository),
      fetch: (_url, request) => sendToEndpoint(destination, endpoint.chatPath, request),
    },
    hasContent: false,
    instructions: 'This is a connection test.',
    messages: [{ role: 'user', content: 'Call the tool "ping".' }],
    tools: [
      {
        name: 'ping',
        description: 'Confirms the connection.',
        inputSchema: { type: 'object', properties: {} },
      },
    ],
    writer: { write() {}, notice() {}, delay() {}, requests: [] },
    signal,
  });
  const { url, model } = endpoint;
  const callsTools = calls.length > 0;
  const message = callsTools
    ? msg`${model} at ${url} answers, and can call tools.`
    : msg`${model} at ${url} answers, but did not call the tool that it was asked to. The assistant needs a model that does.`;
  return { callsTools, message };
}
