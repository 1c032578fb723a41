import { msg } from '../schemas/message';
import type { Endpoint, SentRequest } from '../schemas/model';
import { hasCode, Refusal } from '../schemas/refusal';
import type { AnswerWriter } from './answer';
import { isPassing, statusFailure } from './endpoint-failure';
import type { Host } from './host';
import type { Body } from './providers/adapter';

const retries = 2;
const longestWaitSeconds = 60;
/** Asked for, but not needed. A strict server refuses a field that it does not know. */
const optionalFields = ['stream_options', 'cache_control', 'store'];
const refusedFields = new Map<string, string[]>();

export interface Delivery {
  endpoint: Endpoint;
  host: Pick<Host, 'fetch' | 'status'>;
  /** The messages may hold file content. */
  hasContent: boolean;
  writer: Pick<AnswerWriter, 'write' | 'notice' | 'delay' | 'requests'>;
  signal: AbortSignal;
}

/** Google puts its wait in the body. */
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

/** Every request that may have left is recorded, for the user to read. */
export async function postOnce(url: string, body: Body, delivery: Delivery): Promise<Response> {
  const { host, hasContent, writer, signal } = delivery;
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

async function postAccepted(url: string, body: Body, delivery: Delivery): Promise<Response> {
  const refused = refusedFields.get(url) ?? [];
  const accepted = Object.fromEntries(Object.entries(body).filter(([field]) => !refused.includes(field)));
  const response = await postOnce(url, accepted, delivery);
  if (response.status !== 400 && response.status !== 422) return response;
  const reason = await response.clone().text();
  const named = optionalFields.filter((field) => field in accepted && RegExp(`\\b${field}\\b`).test(reason));
  if (named.length === 0) return response;
  refusedFields.set(url, [...refused, ...named]);
  return postAccepted(url, body, delivery);
}

/** The SDK's own retries are silent, and also repeat a request for which there is no credit. */
export async function post(url: string, body: Body, delivery: Delivery): Promise<Response> {
  const { endpoint, writer, signal } = delivery;
  for (let attempt = 0; ; attempt++) {
    const response = await postAccepted(url, body, delivery);
    if (response.ok) return response;
    const reason = await response.text();
    const seconds = secondsToWait(response, reason, attempt);
    if (attempt === retries || seconds > longestWaitSeconds || !isPassing(response.status, reason)) {
      throw statusFailure(endpoint.url, response.status, reason);
    }
    writer.delay(msg`The endpoint is busy. Trying again in ${seconds} s.`);
    await pause(seconds, signal);
    writer.delay(null);
  }
}
