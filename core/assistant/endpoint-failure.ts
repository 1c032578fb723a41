import { z } from 'zod';
import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

const longestReason = 600;
const spentCredit = /insufficient[_ ](?:quota|balance|credit|funds)|credit balance|billing_hard_limit/i;
const fullContext = /context[_ ](?:length|window|size)|maximum context|prompt is too long/i;

const errorBodySchema = z.object({ error: z.union([z.string(), z.object({ message: z.string() })]) });

function reasonIn(body: string): string {
  try {
    const { error } = errorBodySchema.parse(JSON.parse(body));
    return typeof error === 'string' ? error : error.message;
  } catch {
    return body.trim();
  }
}

/** Whether the same request may succeed a little later. */
export function isPassing(status: number, body: string): boolean {
  return [429, 502, 503, 529].includes(status) && !spentCredit.test(body);
}

function causeAndHint(url: string, status: number, body: string): [Message, Message] {
  if (status === 402 || spentCredit.test(body)) {
    return [msg`The account at ${url} has no credit left.`, msg`Add credit there, or use another endpoint.`];
  }
  if (status === 401 || status === 403) {
    return [
      msg`${url} refused the key, or needs one.`,
      msg`Enter the key in Settings, or run "gitmanager model key". GITMANAGER_API_KEY overrides both.`,
    ];
  }
  if (status === 404) {
    return [
      msg`${url} has no such model, or is not an OpenAI-compatible endpoint.`,
      msg`Check the model's name and the URL, which usually ends in /v1.`,
    ];
  }
  if (status === 429) return [msg`${url} is limiting requests.`, msg`Wait a little, then try again.`];
  if (status === 413 || fullContext.test(body)) {
    return [
      msg`The conversation is too long for this model.`,
      msg`Start a new conversation, and ask about less at a time.`,
    ];
  }
  return [msg`${url} answered with error ${status}.`, msg`Try again. If it repeats, check the endpoint.`];
}

/** What an HTTP error from an endpoint means for the user. */
export function statusFailure(url: string, status: number, body: string): Refusal {
  const [cause, hint] = causeAndHint(url, status, body);
  return new Refusal('model_unavailable', cause, hint, reasonIn(body).slice(0, longestReason));
}

/** The failure behind an answer that did not arrive whole. The SDK wraps our own refusals in its errors. */
export function streamFailure(error: unknown): Refusal {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (cause instanceof Refusal) return cause;
  }
  return new Refusal(
    'model_unavailable',
    msg`The endpoint broke off its answer.`,
    msg`Try again. If it repeats, check the endpoint.`,
    z.object({ message: z.string() }).safeParse(error).data?.message.slice(0, longestReason),
  );
}

export function emptyAnswer(): Refusal {
  return new Refusal(
    'model_unavailable',
    msg`The model gave an empty answer.`,
    msg`Try again. If it repeats, use another model.`,
  );
}
