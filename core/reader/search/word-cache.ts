import { crc32 } from 'node:zlib';

/** The sorted hashes of each file's words, by blob id or by path and stamp. The oldest come first. */
const known = new Map<string, Uint32Array>();
const maxWords = 4_000_000;
/** What an entry costs besides its words, counted in words. */
const entryCost = 50;
let size = 0;

/** In JSON, an escaped line end or tab may come straight before a word. */
function partsOf(text: string): string[] {
  return [...new Set(text.match(/\w+/g)).union(new Set(text.match(/(?<=\\[nt])\w+/g)))];
}

function has(sorted: Uint32Array, hash: number): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) < hash) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === hash;
}

export function rememberWords(key: string, text: string): void {
  if (known.has(key)) return;
  const hashes = Uint32Array.from(partsOf(text), (part) => crc32(part)).sort();
  known.set(key, hashes);
  size += hashes.length + entryCost;
  for (const [oldest, { length }] of known) {
    if (size <= maxWords) break;
    known.delete(oldest);
    size -= length + entryCost;
  }
}

/** Returns a check for whether a file was read before and is known to have none of these names. */
export function lacksAll(names: readonly string[]): (key: string | undefined) => boolean {
  const wanted = names.map((name) => (name.match(/\w+/g) ?? []).map((part) => crc32(part)));
  return (key) => {
    const hashes = key && known.get(key);
    return !!hashes && !wanted.some((parts) => parts.every((part) => has(hashes, part)));
  };
}
