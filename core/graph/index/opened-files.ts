import type { Parsed } from '../parse/parsed';
import type { Store } from './store';

/** The store no longer has what a graph was made from: it was deleted, damaged or pruned meanwhile. */
export class LostFromStore extends Error {}

/** Unpacked and resolved, a file takes some twenty times its packed size. */
const mostPackedBytes = 4 * 1024 * 1024;

/** The files that questions have read from the store. Graphs share them, so that each is unpacked once. */
export class OpenedFiles {
  readonly #parsed = new Map<string, Parsed>();
  #bytes = 0;
  #bytesAtLastQuestion = 0;
  #mostForOneQuestion = 0;

  constructor(readonly store: Store) {}

  read = (key: string): Parsed => {
    const known = this.#parsed.get(key);
    if (known) return known;
    const parsed = this.store.readParsed([key]).get(key);
    if (!parsed) throw new LostFromStore(`The index lost ${key}.`);
    this.#parsed.set(key, parsed);
    this.#bytes += parsed.packed.length;
    return parsed;
  };

  /**
   * Call it between questions. What a single question needed is not too much: one about the whole graph would
   * only have to read it all again.
   */
  areTooMany(): boolean {
    this.#mostForOneQuestion = Math.max(this.#mostForOneQuestion, this.#bytes - this.#bytesAtLastQuestion);
    this.#bytesAtLastQuestion = this.#bytes;
    return this.#bytes > mostPackedBytes + this.#mostForOneQuestion;
  }
}
