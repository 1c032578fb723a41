import { statusFailure } from '../../core/assistant/endpoint-failure';
import { requireEndpoint } from '../../core/assistant/host';
import type { Repository } from '../../core/git/repository';
import { type Message, msg } from '../../core/schemas/message';
import { readSettings } from '../../core/settings/settings';
import { readEndpoint } from './endpoint';
import { readFromKeychain } from './keys';
import { sendToEndpoint } from './send';

const patienceMs = 10_000;

export async function checkKeychain(): Promise<Message> {
  await readFromKeychain('health check');
  return msg`The system keychain can be used.`;
}

/** Asks for the endpoint's list of models, which costs nothing and sends no content. */
export async function checkEndpoint(repository: Repository | null): Promise<Message> {
  if (!readSettings(repository)['assistant.enabled']) return msg`The assistant is turned off.`;
  const { endpoint, query } = readEndpoint(repository);
  const { url } = requireEndpoint(endpoint);
  const response = await sendToEndpoint(url, `/models${query}`, { signal: AbortSignal.timeout(patienceMs) });
  const body = await response.text();
  if (response.ok) return msg`${url} answers.`;
  if (response.status === 404) return msg`${url} answers, but does not list its models. Check the URL.`;
  throw statusFailure(url, response.status, body);
}
