const mostRemembered = 60_000;
const batchSize = 500;

/** Facts about commits, by their ids. They never go out of date, so each is read from Git once. */
export class Remembered<Key extends string, Value> {
  readonly #known = new Map<Key, Value>();

  /** Returns the fact for each key. `read` is given those that are not known yet, and answers in their order. */
  async of(keys: Iterable<Key>, read: (missing: Key[]) => Promise<Value[]>): Promise<Map<Key, Value>> {
    const found = new Map<Key, Value>();
    const missing: Key[] = [];
    for (const key of new Set(keys)) {
      const value = this.#known.get(key);
      if (value === undefined) missing.push(key);
      else found.set(key, value);
    }
    if (this.#known.size + missing.length > mostRemembered) this.#known.clear();
    // A read that is cancelled keeps the batches that it has finished.
    for (let start = 0; start < missing.length; start += batchSize) {
      const batch = missing.slice(start, start + batchSize);
      const values = await read(batch);
      for (const [index, key] of batch.entries()) {
        const value = values[index];
        if (value !== undefined) for (const map of [this.#known, found]) map.set(key, value);
      }
    }
    return found;
  }
}
