import { hash as digest } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { Encoding } from '../../schemas/reading';
import { WeakValues } from './weak-values';

export type ListedFile = readonly [path: string, hash: string];

/** Splits a listed hash into the file's own, and the encoding that it is to be read in. */
export function splitHash(listed: string): { hash: string; encoding: Encoding | undefined } {
  const [hash = '', encoding] = listed.split('|');
  return { hash, encoding };
}

/** The number of bits that hold a file's position in its chunk. */
export const positionBits = 8;
export const maxChunkFiles = 2 ** positionBits;
export const positionMask = maxChunkFiles - 1;
const usualFiles = maxChunkFiles / 2;

/**
 * Decides whether a chunk ends after this path. Boundaries depend on the paths, so adding a file changes no
 * other chunk.
 */
export function endsChunk(lastPath: string, length: number): boolean {
  return length === maxChunkFiles || crc32(lastPath) % usualFiles === 0;
}

const inUse = new WeakValues<Chunk>();

/**
 * A run of consecutive files in a `FileList`. It is held as one string, which takes far less memory than an
 * object for each file. Chunks are interned, so source trees share every chunk that is the same in both.
 */
export class Chunk {
  readonly first: string;
  /** Alternating paths and hashes, each with a NUL on both sides. */
  readonly #text: string;
  #separators: number[] | undefined;

  private constructor(
    readonly id: string,
    readonly size: number,
    text: string,
  ) {
    this.#text = text;
    this.first = text.slice(1, text.indexOf('\0', 1));
  }

  static of(files: readonly ListedFile[]): Chunk {
    const fields = [''];
    for (const file of files) fields.push(...file);
    const text = [...fields, ''].join('\0');
    const id = digest('sha1', text);
    return inUse.get(id, () => new Chunk(id, files.length, text));
  }

  files(): ListedFile[] {
    const fields = this.#text.split('\0');
    const files: ListedFile[] = [];
    for (let at = 1; at < fields.length - 1; at += 2) files.push([fields[at] ?? '', fields[at + 1] ?? '']);
    return files;
  }

  pathAt(position: number): string {
    return this.#field(2 * position);
  }

  hashOf(path: string): string | undefined {
    let [low, high] = [0, this.size];
    while (low < high) {
      const middle = (low + high) >> 1;
      const found = this.pathAt(middle);
      if (found === path) return this.#field(2 * middle + 1);
      if (found < path) low = middle + 1;
      else high = middle;
    }
    return undefined;
  }

  #field(number: number): string {
    this.#separators ??= Array.from(this.#text.matchAll(/\0/g), ({ index }) => index);
    return this.#text.slice((this.#separators[number] ?? 0) + 1, this.#separators[number + 1]);
  }
}
