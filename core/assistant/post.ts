import { msg } from '../schemas/message';
import type { Endpoint, SentRequest } from '../schemas/model';
import { hasCode, Refusal } from '../schemas/refusal';
import type { AnswerWriter } from './answer';
import { isTransient, statusFailure } from './endpoint-failure';
import type { AssistantHost } from './host';
import type { RequestBody } from './providers/adapter';
import { refusalsOf } from './providers/workarounds';

export const retries = 2;
const longestWaitSeconds = 60;

/** Where a request to a model goes, and where its progress is reported. */
export interface PostOptions {
  endpoint: Endpoint;
  host: Pick<AssistantHost, 'fetch' | 'status'>;
  /** Whether the messages may contain file content. */
  hasContent: boolean;
  writer: Pick<AnswerWriter, 'write' | 'notice' | 'delay' | 'requests'>;
  signal: AbortSignal;
}

/** Returns how long to wait before a retry. Google gives the delay in the body instead of a header. */
function secondsToWait({ headers }: Response, reason: string, attempt: number): number {
  const asked = headers.get('retry-after') ?? /"retryDelay":\s*"([\d.]+)s"/.exec(reason)?.[1] ?? '';
  const seconds = /^[\d.]+$/.test(asked) ? Number(asked) : (Date.parse(asked) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? 2 ** attempt : Math.max(0, Math.ceil(seconds));
}

function pause(seconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, seconds * 1000);
    signal.addEventListener('abort', end);
  });
}

/**
 * Sends one request. Every request that may have left the computer is recorded, so that the user can read it.
 */
export async function postOnce(url: string, body: RequestBody, options: PostOptions): Promise<Response> {
  const { host, hasContent, writer, signal } = options;
  if (hasContent && !(await host.status()).sharesContent) {
    throw new Refusal(
      'sharing_disabled',
      msg`Sharing was turned off, so the request was not sent again.`,
      msg`Try again to go on without file content.`,
    );
  }
  signal.throwIfAborted();
  const sent: SentRequest = { url, body: JSON.stringify(body), status: null, tokens: null };
  writer.requests.push(sent);
  try {
    const response = await host.fetch(url, { body: sent.body, signal });
    sent.status = response.status;
    return response;
  } catch (error) {
    if (hasCode(error, 'consent_required', 'not_allowed')) writer.requests.pop();
    throw error;
  }
}

/** Sends a request, and again in another form if the endpoint refuses something that it can do without. */
async function postAccepted(url: string, body: RequestBody, options: PostOptions): Promise<Response> {
  const refusals = refusalsOf(options.endpoint);
  const sent = refusals.avoid(body);
  const response = await postOnce(url, sent, options);
  // llama-server answers 500 when a chat template rejects the messages.
  if (![400, 422, 500].includes(response.status)) return response;
  return refusals.learn(sent, await response.clone().text()) ? postAccepted(url, body, options) : response;
}

/** Says that the endpoint is busy, and waits. */
export async function waitToRetry(seconds: number, { writer, signal }: PostOptions): Promise<void> {
  writer.delay(msg`The endpoint is busy. Trying again in ${seconds} s.`);
  await pause(seconds, signal);
  writer.delay(null);
}

/**
 * Sends a request, and retries it if the endpoint is busy. The SDK's own retries are not used, because they
 * are silent and also retry when the account has no credit.
 */
export async function post(url: string, body: RequestBody, options: PostOptions): Promise<Response> {
  const { endpoint } = options;
  for (let attempt = 0; ; attempt++) {
    const response = await postAccepted(url, body, options);
    if (response.ok) return response;
    const reason = await response.text();
    const seconds = secondsToWait(response, reason, attempt);
    if (
      attempt === retries ||
      seconds > longestWaitSeconds ||
      !isTransient(endpoint, response.status, reason)
    ) {
      throw statusFailure(endpoint.url, response.status, reason);
    }
    await waitToRetry(seconds, options);
  }
}
