import { remember } from '../resolve/memoize';
import type { TermKind, Terms } from '../resolve/sources';
import { type Page, placeBits } from './chunk';
import { hashOfTerm, type PageIndex } from './chunk-index';

const placesInPage = 2 ** placeBits;
/** Merging the pages' terms costs about as much as asking every page this many times. */
const searchesBeforeMerging = 1000;

/** The sorted numbers from `start` and less than `count` above it, each once, as distances from `start`. */
function offsetsIn(sorted: ArrayLike<number>, start: number, count: number): number[] {
  let at = 0;
  for (let end = sorted.length; at < end; ) {
    const middle = (at + end) >>> 1;
    if ((sorted[middle] ?? 0) < start) at = middle + 1;
    else end = middle;
  }
  const offsets: number[] = [];
  for (; at < sorted.length && (sorted[at] ?? 0) < start + count; at++) {
    const offset = (sorted[at] ?? 0) - start;
    if (offset !== offsets.at(-1)) offsets.push(offset);
  }
  return offsets;
}

/** Lists, in path order, the files that have terms with the same hashes as those that it is given. */
export function termFinder(indexes: ReadonlyMap<Page, PageIndex>) {
  const pages = [...indexes];
  const searches = new Map<TermKind, number>();

  /** Each number is the hash of a term, followed by the number of a page that has it. */
  const merged = remember((kind: TermKind) => {
    const numbers = pages.flatMap(([, { terms }], number) =>
      (terms[kind] ?? []).map((entry) => (entry >> placeBits) * pages.length + number),
    );
    return new Float64Array(numbers).sort();
  });

  /** A question about the whole graph searches for every name, and must not ask every page each time. */
  function pagesToAsk(kind: TermKind, hash: number) {
    const count = (searches.get(kind) ?? 0) + 1;
    searches.set(kind, count);
    if (count <= searchesBeforeMerging) return pages;
    const numbers = offsetsIn(merged(kind), (hash >> placeBits) * pages.length, pages.length);
    return numbers.map((number) => pages[number]).filter((page) => page !== undefined);
  }

  return function* ([[kind, text], ...others]: Terms): Generator<string> {
    const hash = hashOfTerm(text);
    for (const [page, { terms }] of pagesToAsk(kind, hash)) {
      let places = offsetsIn(terms[kind] ?? [], hash, placesInPage);
      if (places.length === 0) continue;
      for (const [otherKind, otherText] of others) {
        const also = offsetsIn(terms[otherKind] ?? [], hashOfTerm(otherText), placesInPage);
        places = places.filter((place) => also.includes(place));
      }
      for (const place of places) yield page.pathAt(place);
    }
  };
}
