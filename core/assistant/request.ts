import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { jsonSchema, type ModelMessage, streamText, type ToolSet } from 'ai';
import { msg } from '../schemas/message';
import type { Endpoint } from '../schemas/model';
import { Refusal } from '../schemas/refusal';
import type { ToolDescription } from '../schemas/tool';
import type { AnswerWriter } from './answer';
import { isPassing, statusFailure, streamFailure } from './endpoint-failure';
import type { Host } from './host';

const retries = 2;
const longestWaitSeconds = 60;

export interface ModelRequest {
  endpoint: Endpoint;
  host: Host;
  /** The messages may hold file content. */
  hasContent: boolean;
  instructions: string;
  messages: ModelMessage[];
  tools?: readonly ToolDescription[];
  mustAnswer?: boolean;
  writer: AnswerWriter;
  signal: AbortSignal;
}

function secondsToWait({ headers }: Response, attempt: number): number {
  const asked = headers.get('retry-after') ?? '';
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

/** The SDK's own retries are silent, and also repeat a request for which there is no credit. */
async function post(url: string, body: string, request: ModelRequest) {
  const { endpoint, host, hasContent, writer, signal } = request;
  for (let attempt = 0; ; attempt++) {
    const response = await host.fetch(url, { body, signal });
    if (response.ok) return response;
    const reason = await response.text();
    const seconds = secondsToWait(response, attempt);
    if (attempt === retries || seconds > longestWaitSeconds || !isPassing(response.status, reason)) {
      throw statusFailure(endpoint.url, response.status, reason);
    }
    writer.delay(msg`The endpoint is busy. Trying again in ${seconds} s.`);
    await pause(seconds, signal);
    writer.delay(null);
    if (hasContent && !(await host.status()).sharesContent) {
      throw new Refusal(
        'sharing_disabled',
        msg`Sharing was turned off, so the request was not sent again.`,
        msg`Try again to go on without file content.`,
      );
    }
  }
}

function toolSet(tools: readonly ToolDescription[]): ToolSet {
  return Object.fromEntries(
    // Some endpoints refuse a schema that names its dialect.
    tools.map(({ name, description, inputSchema: { $schema: _dialect, ...schema } }) => [
      name,
      { description, inputSchema: jsonSchema(schema) },
    ]),
  );
}

/** One request to the model. Its text streams into the writer; the tools that it asks for are not yet run. */
export async function requestReply(request: ModelRequest) {
  const { endpoint, instructions, messages, tools, mustAnswer, writer, signal } = request;
  const provider = createOpenAICompatible({
    name: 'endpoint',
    baseURL: endpoint.url,
    fetch: (url, init) => post(String(url), String(init?.body), request),
    // Not through `toolChoice`, with which the SDK fails the whole reply if the endpoint ignores it.
    transformRequestBody: (body) => (mustAnswer ? { ...body, tool_choice: 'none' } : body),
  });
  const reply = streamText({
    model: provider(endpoint.model),
    instructions,
    messages,
    tools: tools && toolSet(tools),
    abortSignal: signal,
    maxRetries: 0,
    // Errors are read from the stream below; by default they would be logged as well.
    onError: () => {},
  });
  try {
    for await (const part of reply.stream) {
      if (part.type === 'text-delta') writer.write(part.text);
      if (part.type === 'error') throw part.error;
    }
    signal.throwIfAborted();
    const isCut = (await reply.finishReason) === 'length';
    if (isCut) writer.notice(msg`The model reached its length limit before it finished.`);
    const content = (await reply.responseMessages).flatMap((message) =>
      message.role === 'assistant' && typeof message.content !== 'string' ? message.content : [],
    );
    return { content, calls: isCut ? [] : await reply.toolCalls };
  } catch (error) {
    signal.throwIfAborted();
    throw streamFailure(error);
  }
}
