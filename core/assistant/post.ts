import { msg } from '../schemas/message';
import type { Endpoint, SentRequest } from '../schemas/model';
import { hasCode, Refusal } from '../schemas/refusal';
import type { AnswerWriter } from './answer';
import { isTransient, statusFailure } from './endpoint-failure';
import type { AssistantHost } from './host';
import type { RequestBody } from './providers/adapter';

const retries = 2;
const longestWaitSeconds = 60;
/** Request fields that can be left out. A strict server rejects a field that it does not know. */
const optionalFields = ['stream_options', 'cache_control', 'store'];
const refusedFields = new Map<string, string[]>();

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

async function postAccepted(url: string, body: RequestBody, options: PostOptions): Promise<Response> {
  const refused = refusedFields.get(url) ?? [];
  const accepted = Object.fromEntries(Object.entries(body).filter(([field]) => !refused.includes(field)));
  const response = await postOnce(url, accepted, options);
  if (response.status !== 400 && response.status !== 422) return response;
  const reason = await response.clone().text();
  const named = optionalFields.filter((field) => field in accepted && RegExp(`\\b${field}\\b`).test(reason));
  if (named.length === 0) return response;
  refusedFields.set(url, [...refused, ...named]);
  return postAccepted(url, body, options);
}

/**
 * Sends a request, and retries it if the endpoint is busy. The SDK's own retries are not used, because they
 * are silent and also retry when the account has no credit.
 */
export async function post(url: string, body: RequestBody, options: PostOptions): Promise<Response> {
  const { endpoint, writer, signal } = options;
  for (let attempt = 0; ; attempt++) {
    const response = await postAccepted(url, body, options);
    if (response.ok) return response;
    const reason = await response.text();
    const seconds = secondsToWait(response, reason, attempt);
    if (attempt === retries || seconds > longestWaitSeconds || !isTransient(response.status, reason)) {
      throw statusFailure(endpoint.url, response.status, reason);
    }
    writer.delay(msg`The endpoint is busy. Trying again in ${seconds} s.`);
    await pause(seconds, signal);
    writer.delay(null);
  }
}
