import type { FilePart, ModelMessage, TextPart } from 'ai';
import { imageSchema } from '../schemas/reading';
import { isToolRefusal, type ToolDefinition, type ToolOutcome } from '../schemas/tool';
import type { AnswerWriter } from './answer';
import { estimateTokens } from './context/budget';
import { callForModel } from './edit-rounds';
import type { ModelReply } from './request';
import { resultText } from './results/result-text';
import { type SentResults, sentResult } from './results/sent-results';
import { shortenResult } from './results/shorten';
import { moreTools, moreToolsResult } from './tool-choice';

const unseen: TextPart = {
  type: 'text',
  text: '[From the app: this image cannot be shown to you. Say so, and do not guess what is in it.]',
};

/** What a reply's calls are run with. */
interface CallOptions {
  writer: AnswerWriter;
  signal: AbortSignal;
  /** Every tool, offered or not. */
  allTools: readonly ToolDefinition[];
  /** The tokens that the results may take together. */
  tokens: number;
  sent: SentResults;
}

/** Each result may take this much, since less would be of no use. */
const leastTokens = 300;
const unchanged = '[From the app: the result is the same as when you last made this call.]';
const noRoom = { note: 'This result does not fit in your context. Ask for less at a time.' };

function imageParts(outcome: ToolOutcome): (TextPart | FilePart)[] {
  const image = 'image' in outcome && imageSchema.safeParse(outcome.image).data;
  if (!image) return [];
  const text = `[From the app: the image in the file ${JSON.stringify(outcome.path)}.]`;
  return [
    { type: 'text', text },
    { type: 'file', ...image },
  ];
}

async function runCall(tool: string, args: unknown, { writer, signal, allTools, tokens }: CallOptions) {
  if (tool === moreTools) return { outcome: {}, text: moreToolsResult(args, allTools) };
  const textOf = (result: object) =>
    result === noRoom ? noRoom.note : resultText(tool, result, writer.ledger);
  const roomAfter = (result: object) => tokens - estimateTokens(textOf(result));
  // A plan is queued by now, so the model must learn of it even if there is no room.
  const fallback = (outcome: ToolOutcome) => (tool.startsWith('propose_') ? outcome : noRoom);
  const outcome = await callForModel(writer, tool, args, signal, (whole) =>
    isToolRefusal(whole) || roomAfter(whole) >= 0
      ? whole
      : ((shortenResult(tool, args, whole, roomAfter) as ToolOutcome | null) ?? fallback(whole)),
  );
  return { outcome, text: textOf(outcome) };
}

/**
 * Runs a reply's tool calls, and returns the messages with their results. Images follow in a user message,
 * the only place where every provider accepts them.
 */
export async function runCalls({ calls }: ModelReply, options: CallOptions) {
  const tokens = Math.max(leastTokens, options.tokens / calls.length);
  const done = await Promise.all(
    calls.map(async ({ toolCallId, toolName, input }) => {
      const { outcome, text } = await runCall(toolName, input, { ...options, tokens });
      const result = { ...sentResult(toolName, input, outcome, text), toolCallId };
      const value = options.sent.holds(result) && !isToolRefusal(outcome) ? unchanged : text;
      return {
        images: imageParts(outcome),
        result,
        part: { type: 'tool-result', toolCallId, toolName, output: { type: 'text', value } } as const,
      };
    }),
  );
  const messages: ModelMessage[] = [{ role: 'tool', content: done.map(({ part }) => part) }];
  const images = done.flatMap((call) => call.images);
  if (images.length > 0) messages.push({ role: 'user', content: images });
  return { messages, results: done.map(({ result }) => result) };
}

export function hasImages(messages: readonly ModelMessage[]): boolean {
  return messages.some(
    ({ content }) => Array.isArray(content) && content.some(({ type }) => type === 'file'),
  );
}

/** Replaces each image with a note. The message becomes plain text, which is all that some servers accept. */
export function withoutImages(messages: readonly ModelMessage[]): ModelMessage[] {
  return messages.map((message) => {
    if (message.role !== 'user' || typeof message.content === 'string') return message;
    const notes = message.content.map((part) => (part.type === 'text' ? part : unseen).text);
    return { role: 'user', content: notes.join('\n') };
  });
}
