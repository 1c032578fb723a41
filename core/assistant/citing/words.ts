/**
 * Reduces a text to its words in lower case, each between spaces. One text is then in another if the result
 * includes it, whatever its punctuation, comment marks and line breaks.
 */
export function wordsOf(text: string): string {
  const words = text.replace(/\\[nrt]/g, ' ').match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}])+/gu) ?? [];
  return ` ${words.join(' ').toLowerCase()} `;
}
