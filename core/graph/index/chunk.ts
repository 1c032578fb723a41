import { hash as digest } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { WeakValues } from './weak-values';

export type ListedFile = readonly [path: string, hash: string];

/** A file's place in its page fits in this many bits. */
export const placeBits = 8;
const mostFiles = 2 ** placeBits;
const usualFiles = mostFiles / 2;

/** Paths decide where a page ends, so a new file shifts no other page. */
export function endsPage(lastPath: string, length: number): boolean {
  return length === mostFiles || crc32(lastPath) % usualFiles === 0;
}

const inUse = new WeakValues<Page>();

/**
 * A run of files in path order. It is one string, which takes a fraction of what an object for each file would.
 * Equal pages are the same object, so states share all that does not differ between them.
 */
export class Page {
  readonly first: string;
  /** Paths and hashes in turn, each between two NULs. */
  readonly #text: string;

  private constructor(
    readonly id: string,
    readonly size: number,
    text: string,
  ) {
    this.#text = text;
    this.first = text.slice(1, text.indexOf('\0', 1));
  }

  static of(files: readonly ListedFile[]): Page {
    const fields = [''];
    for (const file of files) fields.push(...file);
    const text = [...fields, ''].join('\0');
    const id = digest('sha1', text);
    return inUse.get(id, () => new Page(id, files.length, text));
  }

  files(): ListedFile[] {
    const fields = this.#text.split('\0');
    const files: ListedFile[] = [];
    for (let at = 1; at < fields.length - 1; at += 2) files.push([fields[at] ?? '', fields[at + 1] ?? '']);
    return files;
  }

  pathAt(place: number): string {
    let start = 1;
    for (let field = 0; field < 2 * place; field++) start = this.#text.indexOf('\0', start) + 1;
    return this.#text.slice(start, this.#text.indexOf('\0', start));
  }

  hashOf(path: string): string | undefined {
    const found = this.#text.indexOf(`\0${path}\0`);
    const start = found + path.length + 2;
    return found < 0 ? undefined : this.#text.slice(start, this.#text.indexOf('\0', start));
  }
}
