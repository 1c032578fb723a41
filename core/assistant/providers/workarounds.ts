import type { Endpoint } from '../../schemas/model';
import type { RequestBody } from './adapter';

interface WireMessage extends RequestBody {
  role?: string;
  content?: unknown;
}

/** A change to requests that is made only after an endpoint has shown that it needs one. */
interface Workaround {
  /** Whether the body of an error asks for this change. */
  answers(reason: string): boolean;
  apply(body: RequestBody): RequestBody;
}

function without(field: string, { [field]: _refused, ...rest }: RequestBody): RequestBody {
  return rest;
}

function messagesOf({ messages }: RequestBody): WireMessage[] {
  return Array.isArray(messages) ? messages : [];
}

function changeMessages(
  body: RequestBody,
  change: (message: WireMessage, previous?: WireMessage) => WireMessage | WireMessage[],
): RequestBody {
  const messages = messagesOf(body).flatMap((message, index, all) => change(message, all[index - 1]));
  return messages.length > 0 ? { ...body, messages } : body;
}

/** A strict server rejects a field that it does not know, and these can be left out. */
const optionalFields = ['stream_options', 'cache_control', 'store'].map(
  (field): Workaround => ({
    answers: (reason) => RegExp(`\\b${field}\\b`).test(reason),
    apply: (body) => without(field, body),
  }),
);

/** Groq and Cerebras refuse to be sent reasoning. Others name the same field when they miss it. */
const reasoningFields = ['reasoning_content', 'reasoning_details'].map(
  (field): Workaround => ({
    answers: (reason) =>
      reason.includes(field) && /unsupported|unrecognized|unknown|not (?:permitted|allowed)/i.test(reason),
    apply: (body) => changeMessages(body, (message) => without(field, message)),
  }),
);

/** Mistral's API and its chat templates want the assistant to speak between a tool and the user. */
const assistantAfterTools: Workaround = {
  answers: (reason) => /role \W*user\W* after role \W*tool|roles must alternate/i.test(reason),
  apply: (body) =>
    changeMessages(body, (message, previous) =>
      message.role === 'user' && previous?.role === 'tool'
        ? [{ role: 'assistant', content: 'I have the results.' }, message]
        : message,
    ),
};

const workarounds = [...optionalFields, ...reasoningFields, assistantAfterTools];

/** Claude ties its thinking to the instructions, tools and messages before it, and refuses it if those change. */
const outdatedThinking = /Invalid \W*signature\W* in \W*thinking\W* block|bound to a different conversation/i;

/** Returns a message's thinking, in Anthropic's form or in OpenRouter's, each block as its JSON. */
function thinkingIn({ content, reasoning_details }: WireMessage): string[] {
  const blocks = Array.isArray(content) ? content.filter(({ type }) => /thinking$/.test(type)) : [];
  return [...blocks, ...(reasoning_details ? [reasoning_details] : [])].map((block) => JSON.stringify(block));
}

/** What one model at one address has refused so far. */
class Refusals {
  readonly #needed = new Set<Workaround>();
  /** Thinking that comes after these was written without them, so it stays valid and is still sent. */
  readonly #thinking = new Set<string>();

  /** Returns the request without what has been refused. */
  avoid(body: RequestBody): RequestBody {
    const changed = [...this.#needed].reduce((each, { apply }) => apply(each), body);
    if (this.#thinking.size === 0) return changed;
    const isKept = (block: unknown) => !this.#thinking.has(JSON.stringify(block));
    return changeMessages(changed, (message) => ({
      ...(isKept(message.reasoning_details) ? message : without('reasoning_details', message)),
      ...(Array.isArray(message.content) && { content: message.content.filter(isKept) }),
    }));
  }

  /** Learns from the error that a request got. Returns whether the request would now be different. */
  learn(sent: RequestBody, reason: string): boolean {
    const text = JSON.stringify(sent);
    const helpful = workarounds.filter(
      ({ answers, apply }) => answers(reason) && JSON.stringify(apply(sent)) !== text,
    );
    const outdated = outdatedThinking.test(reason) ? messagesOf(sent).flatMap(thinkingIn) : [];
    for (const workaround of helpful) this.#needed.add(workaround);
    for (const block of outdated) this.#thinking.add(block);
    return helpful.length + outdated.length > 0;
  }
}

const refusalsByModel = new Map<string, Refusals>();

export function refusalsOf({ url, model }: Endpoint): Refusals {
  const key = `${url} ${model}`;
  const refusals = refusalsByModel.get(key) ?? new Refusals();
  refusalsByModel.set(key, refusals);
  return refusals;
}
