import { diffArrays } from 'diff';
import { type ChangeBlock, counterpart, type DiffLine } from './layout';

/** Offsets into a line's text. */
export type Span = [start: number, end: number];

const wordPattern = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{M}\p{N}_])+|\s+|./gsu;
const mostLinesTogether = 40;
const mostEdits = 300;
/** A line that is mostly new reads better with no highlights. */
const mostChangedShare = 0.7;

const known = new WeakMap<DiffLine, Span[]>();

function wordsOf(lines: readonly DiffLine[]) {
  return lines.flatMap((line) =>
    Array.from(line.text.matchAll(wordPattern), ({ 0: text, index }) => ({ line, text, start: index })),
  );
}

function mark({ line, text, start }: ReturnType<typeof wordsOf>[number]): void {
  const spans = known.get(line) ?? [];
  const last = spans.at(-1);
  if (last && line.text.slice(last[1], start).trim() === '') last[1] = start + text.length;
  else spans.push([start, start + text.length]);
}

function compare({ removed, added }: ChangeBlock): void {
  const lines = [...removed, ...added];
  for (const line of lines) known.set(line, []);
  const [before, after] = [wordsOf(removed), wordsOf(added)];
  const comparator = (one: { text: string }, other: { text: string }) => one.text === other.text;
  const parts = diffArrays(before, after, { comparator, maxEditLength: mostEdits }) ?? [];
  const words = parts.flatMap(({ added, removed, value }) => (added || removed ? value : []));
  const visible = words.filter(({ text }) => text.trim() !== '');
  // Spaces are marked only where nothing else explains the change.
  (visible.length > 0 ? visible : words).forEach(mark);
  for (const line of lines) {
    const changed = known.get(line)?.map(([start, end]) => line.text.slice(start, end).trim()) ?? [];
    if (changed.join('').length > line.text.trim().length * mostChangedShare) known.set(line, []);
  }
}

/** The words of a removed or added line that the other side of its change does not have. */
export function changedWords(line: DiffLine): Span[] {
  const { change } = line;
  const opposite = counterpart(line);
  if (!change?.removed.length || !change.added.length) return [];
  if (!known.has(line)) {
    if (change.removed.length + change.added.length <= mostLinesTogether) compare(change);
    else if (opposite && line.kind === 'added') compare({ removed: [opposite], added: [line] });
    else if (opposite) compare({ removed: [line], added: [opposite] });
  }
  return known.get(line) ?? [];
}
