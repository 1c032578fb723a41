import { memoize } from '../resolve/memoize';
import { sum } from '../sum';
import { type Chunk, maxChunkFiles, positionBits } from './chunk';
import type { ChunkIndex } from './chunk-index';
import type { IndexTermKind } from './graph-notes';
import { hashOfTerm } from './words';

type Term = readonly [kind: IndexTermKind, text: string];
type Terms = readonly [Term, Term?];

const none: readonly number[] = [];
const noTerms = new Int32Array();

/**
 * Returns the distinct numbers in the range from `start` to below `start + count`, as offsets from `start`.
 */
function offsetsIn(sorted: ArrayLike<number>, start: number, count: number): readonly number[] {
  let at = 0;
  for (let end = sorted.length; at < end; ) {
    const middle = (at + end) >>> 1;
    if ((sorted[middle] ?? 0) < start) at = middle + 1;
    else end = middle;
  }
  if (at === sorted.length || (sorted[at] ?? 0) >= start + count) return none;
  const offsets: number[] = [];
  for (; at < sorted.length && (sorted[at] ?? 0) < start + count; at++) {
    const offset = (sorted[at] ?? 0) - start;
    if (offset !== offsets.at(-1)) offsets.push(offset);
  }
  return offsets;
}

/**
 * Returns a function that lists, in path order, the files that may have all the given terms. It compares
 * hashes, so it can return false positives.
 */
export function termFinder(indexes: ReadonlyMap<Chunk, ChunkIndex>) {
  const chunks = [...indexes];
  const searches = new Map<IndexTermKind, number>();

  const termsInChunk = memoize(
    (kind: IndexTermKind) => sum(chunks.map(([, { terms }]) => terms[kind]?.length ?? 0)) / chunks.length,
  );

  /**
   * The terms of all chunks, sorted. Each entry combines a term's hash with the number of a chunk that has
   * it.
   */
  const merged = memoize((kind: IndexTermKind) => {
    const numbers = new Float64Array(Math.round(termsInChunk(kind) * chunks.length));
    let at = 0;
    for (const [number, [, { terms }]] of chunks.entries())
      for (const entry of terms[kind] ?? noTerms)
        numbers[at++] = (entry >> positionBits) * chunks.length + number;
    return numbers.sort();
  });

  /**
   * Returns the chunks to search. A query over the whole graph looks up every name, so after many searches
   * the merged list narrows them down.
   */
  function chunksToAsk(kind: IndexTermKind, hash: number) {
    const count = (searches.get(kind) ?? 0) + 1;
    searches.set(kind, count);
    if (termsInChunk(kind) === 0) return [];
    // Merging costs about as much as searching every chunk once for each term that a chunk has.
    if (chunks.length < 4 || count <= termsInChunk(kind)) return chunks;
    const numbers = offsetsIn(merged(kind), (hash >> positionBits) * chunks.length, chunks.length);
    return numbers.map((number) => chunks[number]).filter((chunk) => chunk !== undefined);
  }

  const positionsIn = ({ terms }: ChunkIndex, kind: IndexTermKind, hash: number) =>
    offsetsIn(terms[kind] ?? noTerms, hash, maxChunkFiles);

  /** The first of several terms is a namespace or the like, which few chunks have and many searches share. */
  const chunksHaving = memoize((kind: IndexTermKind) =>
    memoize((hash: number) =>
      chunksToAsk(kind, hash).filter(([, index]) => positionsIn(index, kind, hash).length > 0),
    ),
  );

  return function* ([[kind, text], other]: Terms): Generator<string> {
    const [hash, otherHash] = [hashOfTerm(text), hashOfTerm(other?.[1] ?? '')];
    for (const [chunk, index] of other ? chunksHaving(kind)(hash) : chunksToAsk(kind, hash)) {
      const also = other && positionsIn(index, other[0], otherHash);
      if (also?.length === 0) continue;
      for (const position of positionsIn(index, kind, hash))
        if (!also || also.includes(position)) yield chunk.pathAt(position);
    }
  };
}

export type TermFinder = ReturnType<typeof termFinder>;
