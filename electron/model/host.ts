import { type AssistantHost, consentRequired } from '../../core/assistant/host';
import type { Repository } from '../../core/git/repository';
import { msg } from '../../core/schemas/message';
import type { ModelStatus } from '../../core/schemas/model';
import { Refusal } from '../../core/schemas/refusal';
import { readSettings } from '../../core/settings/settings';
import { callTool } from '../../core/tools/call';
import { hasConsent } from './consent';
import { readDestination, requireDestination } from './endpoint';
import { fetchForwarding } from './fetch-forwarding';
import { knownForwarding } from './forwarding';
import { providerApis } from './provider-apis';
import { sendToEndpoint } from './send';

export function modelStatus(repository: Repository | null): ModelStatus {
  const settings = readSettings(repository);
  const named = readDestination(repository)?.endpoint;
  const endpoint = named?.model ? named : null;
  return {
    endpoint,
    url: named?.url ?? null,
    consented: Boolean(repository && endpoint && hasConsent(repository, endpoint)),
    sharesContent: settings['sharing.content'],
    maxSteps: settings['assistant.maxSteps'],
    contextTokens: settings['assistant.contextTokens'],
  };
}

/**
 * Gives the status after asking the endpoint where its model runs. An endpoint that does not answer now is
 * asked again before any content is sent.
 */
export async function modelStatusWithForwarding(repository: Repository | null): Promise<ModelStatus> {
  const destination = readSettings(repository)['assistant.enabled'] && readDestination(repository);
  if (destination) {
    await fetchForwarding(destination).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
  }
  return modelStatus(repository);
}

export function requireEnabled(repository: Repository | null): void {
  if (readSettings(repository)['assistant.enabled']) return;
  throw new Refusal(
    'not_allowed',
    msg`The assistant is turned off.`,
    msg`Turn it on in Settings, or run "gitmanager config set assistant.enabled true".`,
  );
}

/** Sends the assistant's request. It checks the settings, the address and consent each time, and trusts no caller. */
async function fetchFromModel(
  repository: Repository,
  url: string,
  request: Parameters<AssistantHost['fetch']>[1],
) {
  requireEnabled(repository);
  const destination = requireDestination(repository);
  const { endpoint } = destination;
  const paths = [endpoint.chatPath, ...(providerApis[endpoint.provider].otherPaths ?? [])];
  const path = paths.find((allowed) => url === endpoint.url + allowed);
  if (!path) {
    throw new Refusal(
      'not_allowed',
      msg`The request was not for ${endpoint.url}, which is the endpoint now.`,
      msg`Ask again to send it there.`,
    );
  }
  if (!hasConsent(repository, endpoint)) throw consentRequired(endpoint);
  await fetchForwarding(destination, request.signal);
  const located = { ...endpoint, forwardsTo: knownForwarding(endpoint) };
  if (!hasConsent(repository, located)) throw consentRequired(located);
  return sendToEndpoint(destination, path, request);
}

/** Gives the assistant its tools and its way to the model, for one repository. */
export function assistantHost(repository: Repository): AssistantHost {
  return {
    status: async () => modelStatus(repository),
    listTools: async () => (await import('../../core/tools/table')).listToolDefinitions(repository),
    callTool: (name, args, signal) => callTool(name, args, { repository, origin: 'assistant', signal }),
    fetch: (url, request) => fetchFromModel(repository, url, request),
  };
}
