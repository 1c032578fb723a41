/*
 * Finds some lines of a file again in another version of it. A diff alone would do for most, but it pairs equal lines
 * wherever that makes it shortest, and so moves a `return null;` to the next function. Here equal lines count as the
 * same lines only if what surrounds them agrees.
 */
import type { LineRange } from '../schemas/citation';

/** How far from the lines a neighbour counts, and how far from them it is looked for. */
const reach = { counted: 10, searched: 16 };
/** Lines with this many characters besides spaces are not equal by chance. */
const distinctiveLength = 30;
const mostCandidates = 3;
/** Weighing each of more copies than this, as in a data file, would take seconds. */
const mostCopies = 1000;
const longestRun = 200;
const mostInsertedLines = 40;

/** A file's lines, compared without their indentation. */
export class Lines {
  readonly keys: string[];
  readonly #places: Map<string, number[]>;
  readonly #indents: number[];

  constructor(readonly texts: readonly string[]) {
    this.keys = texts.map((text) => text.trim());
    this.#indents = texts.map((text) => text.search(/\S/));
    this.#places = Map.groupBy(this.keys.keys(), (index) => this.keys[index] ?? '');
  }

  placesOf(key: string): number[] {
    return this.#places.get(key) ?? [];
  }

  /** The index at which each copy of a block starts. */
  copiesOf(block: readonly string[]): number[] {
    return this.placesOf(block[0] ?? '').filter((start) =>
      block.every((key, at) => this.keys[start + at] === key),
    );
  }

  /** The lines that a line is indented under, nearest first, such as its `if` and its function. */
  headingsOf(index: number): string[] {
    const indentAt = (at: number) => this.#indents[at] ?? -1;
    let first = index;
    while (first < this.keys.length - 1 && !this.keys[first]) first++;
    // A closing bracket belongs to the line that opened it.
    let depth = indentAt(first) + (hasWord(this.keys[first]) ? 0 : 1);
    const headings: string[] = [];
    for (let at = index - 1; at >= 0 && depth > 0; at--) {
      const key = this.keys[at] ?? '';
      if (indentAt(at) >= depth || !hasWord(key)) continue;
      headings.push(key);
      // The end of a signature that takes several lines is level with its start.
      depth = indentAt(at) + (/^[)\]}]/.test(key) ? 1 : 0);
    }
    return headings;
  }
}

interface Block {
  file: Lines;
  start: number;
  length: number;
}

function hasWord(key = ''): boolean {
  return /[\p{L}\p{N}]/u.test(key);
}

function neighbour({ file, start, length }: Block, step: -1 | 1, distance: number): string | undefined {
  return file.keys[step < 0 ? start - distance : start + length - 1 + distance];
}

/** How much of what surrounds one block also surrounds another. Near lines, and rare ones, weigh most. */
function likeness(one: Block, other: Block): number {
  let score = 0;
  for (const step of [-1, 1] as const) {
    for (let distance = 1; distance <= reach.counted; distance++) {
      const key = neighbour(one, step, distance);
      if (key === undefined || !hasWord(key)) continue;
      let shift = Infinity;
      for (let at = 1; at <= reach.searched; at++)
        if (neighbour(other, step, at) === key) shift = Math.min(shift, Math.abs(at - distance));
      score += 1 / (distance * (1 + shift) * one.file.placesOf(key).length);
    }
  }
  const headings = other.file.headingsOf(other.start);
  for (const key of one.file.headingsOf(one.start))
    if (headings.includes(key)) score += 2 / one.file.placesOf(key).length;
  return score;
}

/** How many lines on either side are equal without a break. It decides between copies in repetitive text. */
function equalRun(one: Block, other: Block): number {
  let total = 0;
  for (const step of [-1, 1] as const) {
    for (let distance = 1; distance <= longestRun; distance++, total++) {
      const key = neighbour(one, step, distance);
      if (key === undefined || key !== neighbour(other, step, distance)) break;
    }
  }
  return total;
}

/** Positive if the first pair of blocks agree better than the second. */
function compare(first: [Block, Block], second: [Block, Block]): number {
  const difference = likeness(...first) - likeness(...second);
  return Math.abs(difference) > 1e-9 ? difference : equalRun(...first) - equalRun(...second);
}

/** The nearest lines with words on each side that are also the nearest such lines of the other block: 0, 1 or 2. */
function sharedNeighbours(one: Block, other: Block): number {
  const nearest = (block: Block, step: -1 | 1) => {
    for (let distance = 1; ; distance++) {
      const key = neighbour(block, step, distance);
      if (key === undefined || hasWord(key)) return key;
    }
  };
  return ([-1, 1] as const).filter((step) => nearest(one, step) === nearest(other, step)).length;
}

/** Whether short or repeated lines have enough around them to be the same lines. */
function isSupported(before: Block, after: Block, isOnlyCopy: boolean): boolean {
  const headings = after.file.headingsOf(after.start);
  const own = before.file.headingsOf(before.start).find((key) => before.file.placesOf(key).length === 1);
  const isUnderOwn = own !== undefined && headings.includes(own);
  // Their function is still there, and these lines are not in it.
  if (own !== undefined && !isUnderOwn && after.file.placesOf(own).length > 0) return false;
  const isOnlyWording =
    isOnlyCopy && before.file.keys.slice(before.start, before.start + before.length).some(hasWord);
  const neighbours = sharedNeighbours(before, after);
  if (isOnlyWording) return isUnderOwn || neighbours > 0 || own === undefined;
  return neighbours === 2 || (neighbours === 1 && (isUnderOwn || own === undefined));
}

function isDistinctive(keys: readonly string[]): boolean {
  return keys.join('').replace(/\s/g, '').length >= distinctiveLength;
}

function findBlock(before: Lines, after: Lines, start: number, length: number): number | null {
  const keys = before.keys.slice(start, start + length);
  const blocksOf = (file: Lines) => file.copiesOf(keys).map((at) => ({ file, start: at, length }));
  const own = { file: before, start, length };
  const [copies, candidates] = [blocksOf(before), blocksOf(after)];
  if (Math.max(copies.length, candidates.length) > mostCopies) return null;
  const isOnlyCopy = copies.length === 1 && candidates.length === 1;
  if (isOnlyCopy && isDistinctive(keys)) return candidates[0]?.start ?? null;
  const scores = new Map(candidates.map((candidate) => [candidate, likeness(own, candidate)]));
  const ranked = candidates
    .sort(
      (one, other) =>
        (scores.get(other) ?? 0) - (scores.get(one) ?? 0) || equalRun(own, other) - equalRun(own, one),
    )
    .slice(0, mostCandidates + 1);
  for (const [index, candidate] of ranked.slice(0, mostCandidates).entries()) {
    const isClaimed = copies.some(
      (rival) => rival.start !== start && compare([rival, candidate], [own, candidate]) >= 0,
    );
    if (isClaimed) continue;
    const next = ranked[index + 1];
    const isTied = next && compare([own, candidate], [own, next]) === 0;
    return !isTied && isSupported(own, candidate, isOnlyCopy) ? candidate.start : null;
  }
  return null;
}

/** Finds lines that are all still there and in order, though others have come between them. */
function findSpread(before: Lines, after: Lines, start: number, length: number): [number, number] | null {
  const [first, last] = [start, start + length - 1].map((at) => findBlock(before, after, at, 1));
  if (first == null || last == null || last - first < length || last - first > length + mostInsertedLines)
    return null;
  let at = first;
  for (const key of before.keys.slice(start, start + length)) {
    at = after.keys.indexOf(key, at) + 1;
    if (at === 0 || at > last + 1) return null;
  }
  return [first, last];
}

/** Where some lines are in a later version of their file, or `null` if they are gone or that is in doubt. */
export function followLines(
  before: Lines,
  after: Lines,
  { startLine, endLine }: LineRange,
): LineRange | null {
  if (before.keys.length === after.keys.length && before.keys.every((key, at) => key === after.keys[at]))
    return { startLine, endLine };
  const [start, length] = [startLine - 1, endLine - startLine + 1];
  const found = findBlock(before, after, start, length);
  if (found !== null) return { startLine: found + 1, endLine: found + length };
  const spread = length > 1 && findSpread(before, after, start, length);
  return spread ? { startLine: spread[0] + 1, endLine: spread[1] + 1 } : null;
}

/**
 * Finds the copies of some lines that have the same neighbours, for where less is known: in another file, or if the
 * old version is only an excerpt. Lines that were unique in their file and are long need no neighbours.
 */
export function findCopies(
  before: Lines,
  after: Lines,
  { startLine, endLine }: LineRange,
  isUnique: boolean,
): LineRange[] {
  const own = { file: before, start: startLine - 1, length: endLine - startLine + 1 };
  const keys = before.keys.slice(own.start, endLine);
  const [heading] = before.headingsOf(own.start);
  const copies = after.copiesOf(keys);
  const agrees = (start: number) =>
    (isUnique && isDistinctive(keys) && copies.length === 1) ||
    (after.headingsOf(start)[0] === heading &&
      sharedNeighbours(own, { ...own, file: after, start }) >= (isUnique && heading ? 1 : 2));
  return copies.filter(agrees).map((start) => ({ startLine: start + 1, endLine: start + own.length }));
}
