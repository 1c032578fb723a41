import type { FilePart, ModelMessage, TextPart } from 'ai';
import { inEnglish } from '../schemas/message';
import { imageSchema } from '../schemas/reading';
import type { AnswerWriter } from './answer';
import { shortenCitation } from './citing/short-citations';
import { callForModel } from './edit-rounds';
import type { ModelReply } from './request';

const unseen: TextPart = {
  type: 'text',
  text: '[From the app: this image cannot be shown to you. Say so, and do not guess what is in it.]',
};

/** Serializes a tool's result as text, and extracts its images as separate message parts. */
function split(result: object) {
  const images: (TextPart | FilePart)[] = [];
  const value = JSON.stringify(inEnglish(result), function (name, field) {
    const image = name === 'image' && imageSchema.safeParse(field).data;
    if (!image) return shortenCitation(name, field);
    images.push(
      { type: 'text', text: `[From the app: the image in the file ${JSON.stringify(this.path)}.]` },
      { type: 'file', ...image },
    );
    return { mediaType: image.mediaType };
  });
  return { value, images };
}

/**
 * Runs a reply's tool calls, and returns the messages with their results. Images follow in a user message,
 * the only place where every provider accepts them.
 */
export async function runCalls({ calls }: ModelReply, writer: AnswerWriter, signal: AbortSignal) {
  const results = await Promise.all(
    calls.map(async ({ toolCallId, toolName, input }) => {
      const { value, images } = split(await callForModel(writer, toolName, input, signal));
      return {
        images,
        part: { type: 'tool-result', toolCallId, toolName, output: { type: 'text', value } } as const,
      };
    }),
  );
  const messages: ModelMessage[] = [{ role: 'tool', content: results.map(({ part }) => part) }];
  const images = results.flatMap((result) => result.images);
  if (images.length > 0) messages.push({ role: 'user', content: images });
  return messages;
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
