import type { Term } from './terms';

/** A map from terms that is quick to say no, since it is asked about every term of every file. */
export class TermTable<Value> {
  readonly #values: Map<Term, Value>;
  readonly #mayHave = new Uint8Array(1 << 14);

  constructor(entries: Iterable<readonly [Term, Value]>) {
    this.#values = new Map(entries);
    for (const term of this.#values.keys()) this.#mayHave[term >>> 18] = 1;
  }

  get(term: Term): Value | undefined {
    return this.#mayHave[term >>> 18] ? this.#values.get(term) : undefined;
  }
}
