import type { MetadataExtractor } from '@ai-sdk/openai-compatible';
import { z } from 'zod';
import type { ProviderAdapter, RequestBody } from './adapter';

const detailSchema = z.record(z.string(), z.json());
type Detail = z.infer<typeof detailSchema>;

const chunkSchema = z.object({
  choices: z.array(z.object({ delta: z.object({ reasoning_details: z.array(detailSchema) }) })),
});

/** The field that arrives in pieces, for each type of detail that does. */
const streamedFields: Record<string, string> = { 'reasoning.text': 'text', 'reasoning.summary': 'summary' };

/** A signature covers a block's whole text, so the pieces of one block must be joined again. */
function addPiece(details: Detail[], piece: Detail): void {
  const last = details.at(-1);
  const field = streamedFields[String(piece.type)];
  if (!field || !last || last.type !== piece.type || last.index !== piece.index) {
    details.push(piece);
    return;
  }
  const given = Object.entries(piece).filter(([, value]) => value !== null && value !== '');
  Object.assign(last, Object.fromEntries(given), { [field]: `${last[field] ?? ''}${piece[field] ?? ''}` });
}

/** Collects OpenRouter's `reasoning_details`, which carry the signatures that Gemini and Claude want back. */
export const detailsExtractor: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const details: Detail[] = [];
    return {
      processChunk(chunk) {
        for (const piece of chunkSchema.safeParse(chunk).data?.choices[0]?.delta.reasoning_details ?? [])
          addPiece(details, piece);
      },
      buildMetadata: () =>
        details.length > 0 ? { openaiCompatible: { reasoning_details: details } } : undefined,
    };
  },
};

/** Stores the details on the reply's first tool call. The package copies them from there into a later request. */
export const keepDetails: ProviderAdapter['keep'] = (content, metadata) => {
  const { openaiCompatible } = metadata ?? {};
  const first = content.find((part) => part.type === 'tool-call');
  if (first && openaiCompatible) first.providerOptions = { ...first.providerOptions, openaiCompatible };
};

/** Moves the details from a tool call to its message, where they stand in for the plain reasoning. */
export function withDetailsOnMessages(body: RequestBody): RequestBody {
  const messages = (body.messages as { tool_calls?: RequestBody[] }[]).map((message) => {
    const [{ reasoning_details, ...first } = {}, ...others] = message.tool_calls ?? [];
    if (!reasoning_details) return message;
    return { ...message, reasoning_content: undefined, tool_calls: [first, ...others], reasoning_details };
  });
  return { ...body, messages };
}
