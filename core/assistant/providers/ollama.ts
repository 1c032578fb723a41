import { createOllama } from 'ollama-ai-provider-v2';
import { z } from 'zod';
import type { Endpoint } from '../../schemas/model';
import { ContextFull } from '../endpoint-failure';
import type { Body, Dialect } from './adapter';

/** On the high side for code, so that nothing which fits is refused. */
const charactersPerToken = 4;

interface OllamaMessage {
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string } }[];
}

/** Ollama matches a result with its call by the tool's name, which the package leaves out. */
function withToolNames(messages: OllamaMessage[]) {
  const calls = messages.flatMap(({ tool_calls = [] }) => tool_calls);
  return messages.map((message) => ({
    ...message,
    tool_name: calls.find(({ id }) => id === message.tool_call_id)?.function.name,
  }));
}

/** The package would turn thinking off. Ollama before 0.12.6 ignores `truncate`, hence the estimate. */
function adjust({ think: _off, tool_choice: _unknown, ...body }: Body, { contextSize }: Endpoint): Body {
  const text = JSON.stringify(body, (name, value) => (name === 'images' ? undefined : value));
  if (text.length / charactersPerToken > contextSize) throw new ContextFull();
  const messages = withToolNames(body.messages as OllamaMessage[]);
  return { ...body, messages, options: { num_ctx: contextSize }, truncate: false, shift: false };
}

/** The package skips an error, and any line that lacks a field which it has no use for. */
function repair(line: string): string {
  if (!line.trim()) return line;
  const { error, ...chunk } = JSON.parse(line);
  if (error) throw new Error(error);
  const message = { role: 'assistant', content: '', ...chunk.message };
  const whole = { model: '', created_at: new Date().toISOString(), done_reason: 'stop', ...chunk, message };
  // It also ends the text before it reads the words in the last line.
  const pieces = chunk.done ? [{ ...whole, done: false }] : [];
  return [...pieces, { ...whole, ...(chunk.done && { message: { role: 'assistant', content: '' } }) }]
    .map((piece) => JSON.stringify(piece))
    .join('\n');
}

const detailsSchema = z.object({ capabilities: z.array(z.string()) });

export const dialect: Dialect = {
  model: (connection, { model }) => createOllama(connection)(model),
  noCalls: { tools: undefined },
  adjust,
  repair,
  // Ollama drops an image without a word when the model cannot see.
  async takesImages({ model }, post) {
    const details = await (await post('/show', { model })).json().catch(() => null);
    return detailsSchema.safeParse(details).data?.capabilities.includes('vision') ?? true;
  },
};
