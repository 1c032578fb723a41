import { jsonSchema, type LanguageModelUsage, type ModelMessage, streamText, type ToolSet } from 'ai';
import { msg } from '../schemas/message';
import type { TokenUsage } from '../schemas/model';
import type { ToolDefinition } from '../schemas/tool';
import { BusyStream, ContextFull, streamFailure } from './endpoint-failure';
import { type PostOptions, post, retries, waitToRetry } from './post';
import type { ProviderAdapter } from './providers/adapter';
import { loadAdapter } from './providers/table';
import { relayLines } from './response-lines';

interface ModelRequest extends PostOptions {
  instructions: string;
  messages: ModelMessage[];
  tools?: readonly ToolDefinition[];
  mustAnswer?: boolean;
}

function toolSet(tools: NonNullable<ModelRequest['tools']>): ToolSet {
  return Object.fromEntries(
    // Some endpoints refuse a schema that names its dialect.
    tools.map(({ name, description, inputSchema: { $schema: _dialect, ...schema } }) => [
      name,
      { description, inputSchema: jsonSchema(schema) },
    ]),
  );
}

function fetchFor(adapter: ProviderAdapter, request: ModelRequest, failures: unknown[]): typeof fetch {
  const { adjust, noCalls, repair = (line) => line } = adapter;
  const { endpoint, mustAnswer } = request;
  return async (_url, init) => {
    const body = { ...JSON.parse(String(init?.body)), ...(mustAnswer && noCalls) };
    const response = await post(endpoint.url + endpoint.chatPath, adjust?.(body, endpoint) ?? body, request);
    return relayLines(response, repair, (error) => failures.push(error));
  };
}

function tokensIn({
  inputTokens,
  outputTokens = 0,
  inputTokenDetails,
}: LanguageModelUsage): TokenUsage | null {
  if (!inputTokens) return null;
  return { input: inputTokens, output: outputTokens, cached: inputTokenDetails.cacheReadTokens ?? 0 };
}

/**
 * Checks whether a limit or a filter stopped the model early. Throws if the stream ended without a finish
 * reason.
 */
function wasCut(reason: string, rawReason: string | undefined, { writer }: ModelRequest): boolean {
  if (rawReason === 'model_context_window_exceeded') throw new ContextFull();
  if (reason === 'error' || reason === 'interrupted' || (reason === 'other' && !rawReason)) {
    throw new Error(rawReason);
  }
  if (reason === 'length') writer.notice(msg`The model reached its length limit before it finished.`);
  if (reason === 'content-filter') writer.notice(msg`The endpoint's content filter stopped the answer.`);
  return reason === 'length' || reason === 'content-filter';
}

async function streamReply(request: ModelRequest, onText: (text: string) => void) {
  const { endpoint, instructions, messages, tools, writer, signal } = request;
  const adapter = await loadAdapter(endpoint);
  const failures: unknown[] = [];
  const connection = { baseURL: endpoint.url, apiKey: 'unused', fetch: fetchFor(adapter, request, failures) };
  const reply = streamText({
    model: adapter.model(connection, endpoint),
    providerOptions: adapter.options,
    instructions,
    messages,
    tools: tools && toolSet(tools),
    abortSignal: signal,
    maxRetries: 0,
    // By default both are logged. Errors are read from the stream below, and the warnings are not meant for
    // users.
    onError: () => {},
    onWarning: () => {},
  });
  try {
    for await (const part of reply.stream) {
      if (part.type === 'text-delta') onText(part.text);
      if (part.type === 'error') throw part.error;
    }
    signal.throwIfAborted();
    if (failures.length > 0) throw failures[0];
    const sent = writer.requests.at(-1);
    if (sent) sent.tokens = tokensIn(await reply.usage);
    const isCut = wasCut(await reply.finishReason, await reply.rawFinishReason, request);
    const content = (await reply.responseMessages).flatMap((message) =>
      message.role === 'assistant' && typeof message.content !== 'string' ? message.content : [],
    );
    adapter.keep?.(content, await reply.providerMetadata);
    return { content, calls: isCut ? [] : await reply.toolCalls };
  } catch (error) {
    signal.throwIfAborted();
    throw streamFailure(failures[0] ?? error, endpoint.url);
  }
}

export type ModelReply = Awaited<ReturnType<typeof streamReply>>;

/**
 * Sends one request to the model, and streams its text into the writer. Returns the tool calls without
 * running them. A stream that turns out to be overloaded is tried again, unless the user has seen some of it.
 */
export async function requestReply(request: ModelRequest): Promise<ModelReply> {
  let hasText = false;
  for (let attempt = 0; ; attempt++) {
    try {
      return await streamReply(request, (text) => {
        hasText ||= text.trim() !== '';
        request.writer.write(text);
      });
    } catch (error) {
      if (!(error instanceof BusyStream) || hasText || attempt === retries) throw error;
      await waitToRetry(2 ** attempt, request);
    }
  }
}
