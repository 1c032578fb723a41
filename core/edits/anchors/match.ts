import type { Span } from '../../reader/masking/rules/rule';

interface Matches {
  /** Every match, including overlapping ones. */
  spans: Span[];
  /** What had to be ignored to find a match. Ignoring indentation also ignores line ends. */
  ignoring: 'nothing' | 'line ends' | 'indentation';
}

export const lineEndPattern = /\r\n|\r|\n/g;

/**
 * Finds every occurrence with the Knuth-Morris-Pratt algorithm. `indexOf` takes quadratic time for a long
 * anchor in repetitive text.
 */
function occurrences(text: string, pattern: string): number[] {
  const borders = new Int32Array(pattern.length);
  const extend = (length: number, code: number): number => {
    let matched = length;
    while (matched > 0 && pattern.charCodeAt(matched) !== code) matched = borders[matched - 1] ?? 0;
    return pattern.charCodeAt(matched) === code ? matched + 1 : 0;
  };
  for (let at = 1; at < pattern.length; at++)
    borders[at] = extend(borders[at - 1] ?? 0, pattern.charCodeAt(at));
  const starts: number[] = [];
  for (let at = 0, matched = 0; at < text.length; at++) {
    matched = extend(matched, text.charCodeAt(at));
    if (matched === pattern.length) starts.push(at + 1 - matched);
  }
  return starts;
}

function isBlank(character: string | undefined): boolean {
  return character === ' ' || character === '\t';
}

/** The span of a line. `core` is the part between its indentation and its trailing whitespace. */
interface LineSpan extends Span {
  core: Span;
  /** The line ending, which follows `end`. */
  ending: string;
}

export function lineSpans(text: string, { start, end }: Span = { start: 0, end: text.length }): LineSpan[] {
  const lines: LineSpan[] = [];
  const add = (from: number, to: number, ending: string) => {
    const core = { start: from, end: to };
    while (core.start < to && isBlank(text[core.start])) core.start++;
    while (core.end > core.start && isBlank(text[core.end - 1])) core.end--;
    lines.push({ start: from, end: to, core, ending });
    return to + ending.length;
  };
  let from = start;
  for (const { 0: ending, index } of text.slice(start, end).matchAll(lineEndPattern))
    from = add(from, start + index, ending);
  add(from, end, '');
  return lines;
}

function cores(text: string, lines: readonly LineSpan[]): string[] {
  return lines.map(({ core }) => text.slice(core.start, core.end));
}

function spansWithAnyLineEnds(text: string, anchor: string): Span[] {
  const [plain, pattern] = [text.replace(lineEndPattern, '\n'), anchor.replace(lineEndPattern, '\n')];
  if (plain === text && pattern === anchor) return [];
  const offsets = new Int32Array(plain.length + 1);
  for (let at = 0, real = 0; at <= plain.length; at++) {
    offsets[at] = real;
    real += text.startsWith('\r\n', real) ? 2 : 1;
  }
  return occurrences(plain, pattern).map((at) => ({
    start: offsets[at] ?? 0,
    end: offsets[at + pattern.length] ?? 0,
  }));
}

/**
 * Finds an anchor while ignoring indentation. A match that starts a line includes that line's indentation.
 */
function looseSpans(text: string, anchor: string): Span[] {
  const [lines, anchorLines] = [lineSpans(text), lineSpans(anchor)];
  const pattern = cores(anchor, anchorLines).join('\n');
  const [opening, closing] = [anchorLines[0], anchorLines.at(-1)];
  if (!opening || !closing || pattern.trim() === '') return [];
  const stripped = cores(text, lines);
  const starts = [0];
  for (const core of stripped) starts.push((starts.at(-1) ?? 0) + core.length + 1);

  let row = 0;
  return occurrences(stripped.join('\n'), pattern).flatMap((at) => {
    while ((starts[row + 1] ?? Infinity) <= at) row++;
    const lastRow = row + anchorLines.length - 1;
    const [first, last] = [lines[row], lines[lastRow]];
    if (!first || !last) return [];
    const start = first.core.start + at - (starts[row] ?? 0);
    const end = last.core.start + at + pattern.length - (starts[lastRow] ?? 0);
    const [beginsLine, endsLine] = [start === first.core.start, end === last.core.end];
    // Leading or trailing whitespace in the anchor matches only at the edge of a line.
    if (!beginsLine && opening.core.start > opening.start && opening.core.start < opening.end) return [];
    if (!endsLine && closing.core.end < closing.end) return [];
    if (closing.start === closing.end) return { start: beginsLine ? first.start : start, end: last.start };
    return { start: beginsLine ? first.start : start, end: closing.core.end < closing.end ? last.end : end };
  });
}

/**
 * Finds an anchor, which is an edit's `oldString`. It tries an exact match, then ignores line ends, then
 * indentation too. The time is linear in the text and the anchor.
 */
export function findAnchor(text: string, anchor: string): Matches {
  const exact = occurrences(text, anchor).map((start) => ({
    // CRLF is one line ending, so an anchor that begins with a line feed takes the carriage return too.
    start: text[start] === '\n' && text[start - 1] === '\r' ? start - 1 : start,
    end: start + anchor.length,
  }));
  if (exact.length > 0) return { spans: exact, ignoring: 'nothing' };
  const spans = spansWithAnyLineEnds(text, anchor);
  return spans.length > 0
    ? { spans, ignoring: 'line ends' }
    : { spans: looseSpans(text, anchor), ignoring: 'indentation' };
}
