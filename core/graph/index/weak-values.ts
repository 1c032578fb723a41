/**
 * An interning table. It returns the same object for a key for as long as something else references that
 * object.
 */
export class WeakValues<Value extends object> {
  readonly #values = new Map<string, WeakRef<Value>>();
  readonly #collected = new FinalizationRegistry((key: string) => {
    if (!this.#values.get(key)?.deref()) this.#values.delete(key);
  });

  get(key: string, make: () => Value): Value {
    const known = this.#values.get(key)?.deref();
    if (known) return known;
    const value = make();
    this.#values.set(key, new WeakRef(value));
    this.#collected.register(value, key);
    return value;
  }
}
