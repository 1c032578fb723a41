import type { GraphSymbol } from '../graph';

/** A range of offsets in a file's text. `end` is the first offset after it. */
export interface Span {
  start: number;
  end: number;
}

/** A file's text, with conversion between offsets and lines. Lines and columns count from 1. */
export class SourceText {
  readonly text: string;
  readonly #lineStarts: number[] = [];

  constructor(
    readonly path: string,
    readonly lines: readonly string[],
  ) {
    this.text = lines.join('');
    let offset = 0;
    for (const { length } of lines) {
      this.#lineStarts.push(offset);
      offset += length;
    }
  }

  offsetAt(line: number, column: number): number {
    return (this.#lineStarts[line - 1] ?? this.text.length) + column - 1;
  }

  lineOf(offset: number): number {
    return Math.max(
      1,
      countWhile(this.#lineStarts, (start) => start <= offset),
    );
  }

  spanOf({ startLine, endLine, bounds: [start, , , end] }: GraphSymbol): Span {
    return { start: this.offsetAt(startLine, start), end: this.offsetAt(endLine, end) };
  }

  bodyStartOf({ bounds: [, line, column] }: GraphSymbol): number {
    return this.offsetAt(line, column);
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }
}

/** Counts the leading items that pass a test, by binary search. No item may pass after one has failed. */
export function countWhile<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Sorts spans, and joins those that overlap. */
export function joinSpans(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.toSorted((one, other) => one.start - other.start)) {
    const last = joined.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

/** Whether one of these joined spans holds the whole range. */
export function isCovered(joined: readonly Span[], start: number, end: number): boolean {
  return (joined[countWhile(joined, (span) => span.start <= start) - 1]?.end ?? -1) >= end;
}
