import { positionBits } from './chunk';

const hashStart = 0x811c9dc5;
const addToHash = (hash: number, code: number) => Math.imul(hash ^ code, 0x01000193);
const finishHash = (hash: number) => ((hash ^ (hash >>> 23)) << (positionBits + 1)) >> 1;

/** Returns a 31-bit FNV-1a hash, with the low bits left clear for a file's position. */
export function hashOfTerm(text: string): number {
  let hash = hashStart;
  for (let at = 0; at < text.length; at++) hash = addToHash(hash, text.charCodeAt(at));
  return finishHash(hash);
}

const wordCharacters = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/\w/.test(String.fromCharCode(code))),
);

export const isWordCharacter = (code: number) => code < 128 && wordCharacters[code] === 1;

/** Returns the `hashOfTerm` of each distinct word in a text. A word is a run of ASCII letters, digits and underscores. */
export function hashWords(text: string): Int32Array {
  const hashes = new Set<number>();
  for (let at = 0; at < text.length; at++) {
    const start = at;
    let hash = hashStart;
    for (; at < text.length && isWordCharacter(text.charCodeAt(at)); at++)
      hash = addToHash(hash, text.charCodeAt(at));
    if (at > start) hashes.add(finishHash(hash));
  }
  return Int32Array.from(hashes);
}

/** Returns the word by which the index looks for a name, if the name has one. */
export function longestWordOf(name: string): string | undefined {
  return name.match(/\w+/g)?.reduce((one, other) => (other.length > one.length ? other : one));
}
