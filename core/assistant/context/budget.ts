import type { ModelMessage } from 'ai';
import type { ToolDefinition } from '../../schemas/tool';

const pieces = /[A-Z]?[a-z]{1,6}|[A-Z]{1,3}|\d|\n| {2,16}|\t+|[!-/:-@[-`{-~]{1,2}/g;
const tokensPerMessage = 8;
const tokensPerImage = 1000;
const longestReply = 8000;

/**
 * Estimates a text's tokens, erring high because endpoints do not share their tokenizers. It counts one token
 * for every six letters of a word, each digit, every two punctuation marks, and every two bytes outside ASCII,
 * and at least one for every four characters.
 */
export function estimateTokens(text: string): number {
  const ascii = Math.max(text.match(pieces)?.length ?? 0, Math.ceil(text.length / 4));
  return ascii + Math.ceil(new TextEncoder().encode(text.replace(/\p{ASCII}+/gu, '')).length / 2);
}

export function tokensOfMessages(messages: readonly ModelMessage[]): number {
  const parts = messages.flatMap(({ content }) =>
    typeof content === 'string'
      ? estimateTokens(content)
      : content.map((part) => {
          if (part.type === 'text' || part.type === 'reasoning') return estimateTokens(part.text);
          if (part.type === 'tool-call') return tokensPerMessage + estimateTokens(JSON.stringify(part.input));
          if (part.type !== 'tool-result') return tokensPerImage;
          return tokensPerMessage + estimateTokens(part.output.type === 'text' ? part.output.value : '');
        }),
  );
  return parts.reduce((sum, tokens) => sum + tokens, messages.length * tokensPerMessage);
}

/** Returns the tokens that a request has for its messages, beside its instructions, its tools and the reply. */
export function roomForMessages(
  contextSize: number,
  { instructions, tools }: { instructions: string; tools: readonly ToolDefinition[] },
): number {
  const reply = Math.min(contextSize / 8, longestReply);
  return Math.floor(contextSize - reply - estimateTokens(instructions + JSON.stringify(tools)));
}
