import { z } from 'zod';
import { type Message, msg } from '../schemas/message';
import type { Endpoint } from '../schemas/model';
import { Refusal } from '../schemas/refusal';

const longestReason = 600;
const outOfCredit =
  /insufficient[_ ](?:quota|balance|credits?|funds)|credit balance|billing_hard_limit|credits are depleted|Arrearage/i;
/** Qwen reports its limit of tokens per minute with the code that OpenAI uses for an empty account. */
const qwenThrottle = /error-code#token-limit|Allocated quota exceeded|aliyuncs\.com.*insufficient_quota/s;
const fullContext =
  /context[_ ](?:length|window|size|limit)|maximum context|prompt (?:is )?too long|input token count.*exceeds|range of input length/i;
const busy = /overloaded|\b(?:api|server)_error\b/i;
/** Google answers a wrong key with 400. */
const wrongKey = /API_KEY_INVALID|API key not valid/;

/**
 * Thrown when the conversation exceeds the model's context window. Retrying cannot help, but a summary can.
 */
export class ContextFull extends Refusal {
  constructor(output?: string) {
    super(
      'model_unavailable',
      msg`The conversation is too long for this model.`,
      msg`Go on from a summary in the window, or ask about less at a time. For Ollama, raise the context size.`,
      output,
    );
  }
}

/** Thrown when the endpoint answers with an HTTP error. */
export class HttpFailure extends Refusal {
  constructor(
    readonly status: number,
    [cause, hint]: [Message, Message],
    output: string,
  ) {
    super('model_unavailable', cause, hint, output);
  }
}

/** Thrown when a stream that had begun reports that the endpoint is overloaded, or failed on its own side. */
export class BusyStream extends Refusal {}

const wordsSchema = z.union([
  z.string(),
  // OpenRouter's own message is only "Provider returned error".
  z
    .object({ metadata: z.object({ raw: z.string().min(1) }) })
    .transform(({ metadata }) => reasonIn(metadata.raw)),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);

function reasonIn(body: string): string {
  try {
    // Mistral and Cerebras do not wrap an error.
    const [{ error, ...unwrapped }] = [JSON.parse(body)].flat();
    return wordsSchema.parse(error ?? unwrapped);
  } catch {
    return body.trim();
  }
}

function hasNoCredit(url: string, body: string): boolean {
  return (
    outOfCredit.test(body) && (/free (?:allocated )?quota/i.test(body) || !qwenThrottle.test(url + body))
  );
}

/**
 * Checks whether the same request may succeed a little later. The providers' own services say so of a 500, but
 * from a local server it means a broken template or too little memory.
 */
export function isTransient({ url, provider }: Endpoint, status: number, body: string): boolean {
  const isService = provider !== 'ollama' && provider !== 'openai-compatible';
  return [429, 502, 503, 529, ...(isService ? [500, 504] : [])].includes(status) && !hasNoCredit(url, body);
}

function causeAndHint(url: string, status: number, body: string): [Message, Message] {
  if (status === 402 || hasNoCredit(url, body)) {
    return [msg`The account at ${url} has no credit left.`, msg`Add credit there, or use another endpoint.`];
  }
  if (status === 401 || status === 403 || wrongKey.test(body)) {
    return [
      msg`${url} refused the key, or needs one.`,
      msg`Enter the key in Settings, run "gitmanager model key", or set GITMANAGER_API_KEY with GITMANAGER_BASE_URL.`,
    ];
  }
  if (status === 404) {
    return [
      msg`${url} has no such model, or is not this provider's API.`,
      msg`Check the provider, the URL and the model's name.`,
    ];
  }
  if (status === 429) return [msg`${url} is limiting requests.`, msg`Wait a little, then try again.`];
  if (status === 503 || status === 529)
    return [msg`${url} is overloaded.`, msg`Wait a little, then try again.`];
  return [msg`${url} answered with error ${status}.`, msg`Try again. If it repeats, check the endpoint.`];
}

/** Converts an endpoint's HTTP error to a refusal that tells the user what to do. */
export function statusFailure(url: string, status: number, body: string): Refusal {
  const output = reasonIn(body).slice(0, longestReason);
  if (status === 413 || fullContext.test(body)) return new ContextFull(output);
  return new HttpFailure(status, causeAndHint(url, status, body), output);
}

/**
 * Converts the error from an incomplete answer to a refusal. The SDK wraps our own refusals in its errors, so
 * they are unwrapped.
 */
export function streamFailure(error: unknown, url?: string): Refusal {
  let root = error;
  while (root instanceof Error && root.cause instanceof Error && !(root instanceof Refusal))
    root = root.cause;
  if (root instanceof Refusal) return root;
  const output = wordsSchema.safeParse(root).data?.slice(0, longestReason) ?? '';
  // Only these fields are searched, because the whole error also contains the conversation.
  const details = `${output} ${JSON.stringify(root, ['code', 'type', 'responseBody'])}`;
  if (fullContext.test(details)) return new ContextFull(output);
  if (url && hasNoCredit(url, details)) return statusFailure(url, 402, output);
  const Failure = busy.test(details) ? BusyStream : Refusal;
  return new Failure(
    'model_unavailable',
    msg`The endpoint broke off its answer.`,
    msg`Try again. If it repeats, check the endpoint.`,
    output,
  );
}

export function emptyAnswer(): Refusal {
  return new Refusal(
    'model_unavailable',
    msg`The model gave an empty answer.`,
    msg`Try again. If it repeats, use another model.`,
  );
}
