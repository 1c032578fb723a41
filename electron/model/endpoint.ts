import type { Repository } from '../../core/git/repository';
import { msg } from '../../core/schemas/message';
import type { Endpoint } from '../../core/schemas/model';
import { Refusal } from '../../core/schemas/refusal';
import { readSettings } from '../../core/settings/settings';

const loopback = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

function parseBaseUrl(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new Refusal(
    'invalid_settings',
    msg`The endpoint must be an http or https URL with no password in it.`,
    msg`Correct it in Settings or in GITMANAGER_BASE_URL, and enter the key separately.`,
  );
}

/** The endpoint that the environment or the settings name. Its query may hold a secret, so it is kept apart. */
export function readEndpoint(repository: Repository | null): { endpoint: Endpoint | null; query: string } {
  const { GITMANAGER_PROVIDER, GITMANAGER_BASE_URL, GITMANAGER_MODEL } = process.env;
  const settings = readSettings(repository);
  const provider = GITMANAGER_PROVIDER || settings['assistant.provider'];
  if (provider !== 'openai-compatible') {
    throw new Refusal(
      'invalid_settings',
      msg`The provider ${provider} is not supported.`,
      msg`Set GITMANAGER_PROVIDER to openai-compatible, and GITMANAGER_BASE_URL to its OpenAI-compatible URL.`,
    );
  }
  const baseUrl = GITMANAGER_BASE_URL || settings['assistant.baseUrl'];
  const model = GITMANAGER_MODEL || settings['assistant.model'];
  if (!baseUrl || !model) return { endpoint: null, query: '' };
  const { origin, hostname, pathname, search } = parseBaseUrl(baseUrl);
  const url = origin + pathname.replace(/(?:\/chat\/completions)?\/*$/, '');
  const fromEnvironment = Boolean(GITMANAGER_BASE_URL);
  return { endpoint: { url, model, local: loopback.test(hostname), fromEnvironment }, query: search };
}
