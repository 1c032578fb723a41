import { createOllama } from 'ollama-ai-provider-v2';
import { z } from 'zod';
import type { Endpoint } from '../../schemas/model';
import { ContextFull } from '../endpoint-failure';
import type { ProviderAdapter, RequestBody } from './adapter';

/** This is high for code, so that a request that fits is never refused. */
const charactersPerToken = 4;

interface OllamaMessage {
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string } }[];
}

/**
 * Adds the tool's name to each result. Ollama matches results to calls by that name, and the package leaves
 * it out.
 */
function withToolNames(messages: OllamaMessage[]) {
  const calls = messages.flatMap(({ tool_calls = [] }) => tool_calls);
  return messages.map((message) => ({
    ...message,
    tool_name: calls.find(({ id }) => id === message.tool_call_id)?.function.name,
  }));
}

/**
 * Fixes a request for Ollama. The package would turn thinking off. Ollama before 0.12.6 ignores `truncate`,
 * so the size is estimated here.
 */
function adjust(
  { think: _off, tool_choice: _unknown, ...body }: RequestBody,
  { contextSize }: Endpoint,
): RequestBody {
  const text = JSON.stringify(body, (name, value) => (name === 'images' ? undefined : value));
  if (text.length / charactersPerToken > contextSize) throw new ContextFull();
  const messages = withToolNames(body.messages as OllamaMessage[]);
  return { ...body, messages, options: { num_ctx: contextSize }, truncate: false, shift: false };
}

/**
 * Fixes a response line. The package would silently skip an error, and any line that lacks one of its
 * required fields.
 */
function repair(line: string): string {
  if (!line.trim()) return line;
  const { error, ...chunk } = JSON.parse(line);
  if (error) throw new Error(error);
  const message = { role: 'assistant', content: '', ...chunk.message };
  const whole = { model: '', created_at: new Date().toISOString(), done_reason: 'stop', ...chunk, message };
  // The package also ends the text before reading the last line's content, so that line is split in two.
  const pieces = chunk.done ? [{ ...whole, done: false }] : [];
  return [...pieces, { ...whole, ...(chunk.done && { message: { role: 'assistant', content: '' } }) }]
    .map((piece) => JSON.stringify(piece))
    .join('\n');
}

const detailsSchema = z.object({ capabilities: z.array(z.string()) });

export const adapter: ProviderAdapter = {
  model: (connection, { model }) => createOllama(connection)(model),
  noCalls: { tools: undefined },
  adjust,
  repair,
  // Ollama silently drops an image if the model has no vision, so it is asked first.
  async takesImages({ model }, post) {
    const details = await (await post('/show', { model })).json().catch(() => null);
    return detailsSchema.safeParse(details).data?.capabilities.includes('vision') ?? true;
  },
};
