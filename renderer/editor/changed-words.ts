import { diffArrays } from 'diff';

/** Offsets into a line's text. */
export type Span = [start: number, end: number];

const wordPattern = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{M}\p{N}_])+|\s+|./gsu;
const mostEdits = 300;
/** A line that is mostly new reads better with no highlights. */
const mostChangedShare = 0.7;

/** Compares two passages. Gives the words that only one of them has, for each line of `before` and then of `after`. */
export function compareWords(before: readonly string[], after: readonly string[]): Span[][] {
  const lines = [...before, ...after].map((text) => ({ text, spans: [] as Span[] }));
  const wordsOf = (some: typeof lines) =>
    some.flatMap((line) =>
      Array.from(line.text.matchAll(wordPattern), ({ 0: text, index }) => ({ line, text, start: index })),
    );
  const parts = diffArrays(wordsOf(lines.slice(0, before.length)), wordsOf(lines.slice(before.length)), {
    comparator: (one, other) => one.text === other.text,
    maxEditLength: mostEdits,
  });
  const words = parts?.flatMap(({ added, removed, value }) => (added || removed ? value : [])) ?? [];
  const visible = words.filter(({ text }) => text.trim() !== '');
  // Spaces are marked only where nothing else explains the change.
  for (const { line, text, start } of visible.length > 0 ? visible : words) {
    const last = line.spans.at(-1);
    if (last && line.text.slice(last[1], start).trim() === '') last[1] = start + text.length;
    else line.spans.push([start, start + text.length]);
  }
  return lines.map(({ text, spans }) => {
    const changed = spans.map(([start, end]) => text.slice(start, end).trim()).join('');
    return changed.length > text.trim().length * mostChangedShare ? [] : spans;
  });
}
