import { cutAt } from '../../schemas/text';
import { lineEndPattern } from './match';

/** Only so many lines of an anchor are compared, which keeps the work linear in the file. */
const linesCompared = 16;
const maxLinesShown = 30;
const longestShown = 300;
const linesAround = 2;

function trigramAt(text: string, at: number): number {
  return (
    ((text.charCodeAt(at) << 20) ^ (text.charCodeAt(at + 1) << 10) ^ text.charCodeAt(at + 2)) & 0x3fffffff
  );
}

function padded(line: string): string {
  return ` ${line.trim()} `;
}

/** Formats some lines with their numbers. A long line is cut down to the part around `column`. */
export function excerpt(lines: readonly string[], row: number, count: number, column = 0): string {
  const first = Math.max(0, row - linesAround);
  const shown = lines.slice(first, Math.max(row, 0) + Math.min(count, maxLinesShown) + linesAround);
  const shorten = (line: string) => {
    if (line.length <= longestShown) return line;
    const from = Math.max(0, Math.min(column - longestShown / 2, line.length - longestShown));
    return `${from > 0 ? '…' : ''}${cutAt(line.slice(from), longestShown).toWellFormed()}…`;
  };
  return shown.map((line, index) => `${first + index + 1}|${shorten(line)}`).join('\n');
}

/** Returns the column at which the longest run of the anchor's trigrams ends in a line. */
function likeliestColumn(line: string, known: ReadonlyMap<number, number>): number {
  let [column, longest, run] = [0, 0, 0];
  for (let at = 0; at + 2 < line.length; at++) {
    run = known.has(trigramAt(line, at)) ? run + 1 : 0;
    if (run > longest) [column, longest] = [at, run];
  }
  return column;
}

/**
 * Returns an excerpt of the lines that are most similar to an anchor, measured by shared trigrams line by
 * line.
 */
export function nearestLines(text: string, anchor: string): string {
  const [lines, anchorLines] = [text.split(lineEndPattern), anchor.split(lineEndPattern)];
  const compared = anchorLines
    .flatMap((line, row) => (line.trim() === '' ? [] : { line: padded(line), row }))
    .slice(0, linesCompared);
  const holders = new Map<number, number>();
  for (const [index, { line }] of compared.entries()) {
    for (let at = 0; at + 2 < line.length; at++) {
      holders.set(trigramAt(line, at), (holders.get(trigramAt(line, at)) ?? 0) | (1 << index));
    }
  }

  const scores = new Float64Array(lines.length);
  const lastSeenIn = new Map<number, number>();
  const shared = new Int32Array(compared.length);
  for (const [row, raw] of lines.entries()) {
    const line = padded(raw);
    shared.fill(0);
    for (let at = 0; at + 2 < line.length; at++) {
      const trigram = trigramAt(line, at);
      let bits = holders.get(trigram) ?? 0;
      if (bits === 0 || lastSeenIn.get(trigram) === row) continue;
      lastSeenIn.set(trigram, row);
      for (let index = 0; bits !== 0; index++, bits >>= 1) shared[index] = (shared[index] ?? 0) + (bits & 1);
    }
    for (const [index, { line: wanted, row: offset }] of compared.entries()) {
      const start = Math.max(0, row - offset);
      const count = shared[index] ?? 0;
      // A long similar line counts for more than an identical closing brace.
      const likeness = (count * count) / (wanted.length + Math.min(line.length, 4 * wanted.length));
      if (row >= offset || likeness > (scores[0] ?? 0)) scores[start] = (scores[start] ?? 0) + likeness;
    }
  }
  const best = scores.reduce((leader, score, row) => (score > (scores[leader] ?? 0) ? row : leader), 0);
  return excerpt(lines, best, anchorLines.length, likeliestColumn(lines[best] ?? '', holders));
}
