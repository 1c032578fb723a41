import { z } from 'zod';
import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

const longestReason = 600;
const spentCredit =
  /insufficient[_ ](?:quota|balance|credits?|funds)|credit balance|billing_hard_limit|credits are depleted/i;
const fullContext =
  /context[_ ](?:length|window|size|limit)|maximum context|prompt (?:is )?too long|input token count.*exceeds/i;
/** Google answers a wrong key with 400. */
const wrongKey = /API_KEY_INVALID|API key not valid/;

/** The conversation does not fit the model. Asking again cannot help, but a summary can. */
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

/** The endpoint answered with an HTTP error. */
export class Rejection extends Refusal {
  constructor(
    readonly status: number,
    [cause, hint]: [Message, Message],
    output: string,
  ) {
    super('model_unavailable', cause, hint, output);
  }
}

const wordsSchema = z.union([
  z.string(),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);

function reasonIn(body: string): string {
  try {
    const [{ error }] = [JSON.parse(body)].flat();
    return wordsSchema.parse(error);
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

/** What an HTTP error from an endpoint means for the user. */
export function statusFailure(url: string, status: number, body: string): Refusal {
  const output = reasonIn(body).slice(0, longestReason);
  if (status === 413 || fullContext.test(body)) return new ContextFull(output);
  return new Rejection(status, causeAndHint(url, status, body), output);
}

/** The failure behind an answer that did not arrive whole. The SDK wraps our own refusals in its errors. */
export function streamFailure(error: unknown, url?: string): Refusal {
  let root = error;
  while (root instanceof Error && root.cause instanceof Error && !(root instanceof Refusal))
    root = root.cause;
  if (root instanceof Refusal) return root;
  const output = wordsSchema.safeParse(root).data?.slice(0, longestReason) ?? '';
  // Not the whole error, which holds the conversation too.
  const details = `${output} ${JSON.stringify(root, ['code', 'responseBody'])}`;
  if (fullContext.test(details)) return new ContextFull(output);
  if (url && spentCredit.test(details)) return statusFailure(url, 402, output);
  return new Refusal(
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
