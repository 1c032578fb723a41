import { consentRequired, type Host, requireEndpoint } from '../../core/assistant/host';
import type { Repository } from '../../core/git/repository';
import { msg } from '../../core/schemas/message';
import type { ModelStatus } from '../../core/schemas/model';
import { Refusal } from '../../core/schemas/refusal';
import { readSettings } from '../../core/settings/settings';
import { callTool } from '../../core/tools/call';
import { describeTools } from '../../core/tools/table';
import { hasConsent } from './consent';
import { readEndpoint } from './endpoint';
import { sendToEndpoint } from './send';

const chatPath = '/chat/completions';

export function modelStatus(repository: Repository | null): ModelStatus {
  const settings = readSettings(repository);
  const { endpoint } = readEndpoint(repository);
  return {
    endpoint,
    consented: Boolean(repository && endpoint && hasConsent(repository, endpoint)),
    sharesContent: settings['sharing.content'],
    maxSteps: settings['assistant.maxSteps'],
    contextTokens: settings['assistant.contextTokens'],
  };
}

export function requireEnabled(repository: Repository): void {
  if (readSettings(repository)['assistant.enabled']) return;
  throw new Refusal(
    'not_allowed',
    msg`The assistant is turned off.`,
    msg`Turn it on in Settings, or run "gitmanager config set assistant.enabled true".`,
  );
}

/** The only way to a model. It decides afresh for each request, whatever the caller believes. */
async function fetchFromModel(repository: Repository, url: string, request: Parameters<Host['fetch']>[1]) {
  requireEnabled(repository);
  const configured = readEndpoint(repository);
  const endpoint = requireEndpoint(configured.endpoint);
  if (url !== endpoint.url + chatPath) {
    throw new Refusal(
      'not_allowed',
      msg`The request was not for ${endpoint.url}, which is the endpoint now.`,
      msg`Ask again to send it there.`,
    );
  }
  if (!hasConsent(repository, endpoint)) throw consentRequired(endpoint);
  return sendToEndpoint(endpoint.url, chatPath + configured.query, request);
}

export function assistantHost(repository: Repository): Host {
  return {
    status: async () => modelStatus(repository),
    listTools: async () => describeTools(repository),
    callTool: (name, args, signal) => callTool(name, args, { repository, origin: 'assistant', signal }),
    fetch: (url, request) => fetchFromModel(repository, url, request),
  };
}
