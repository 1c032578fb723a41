import { readStamp } from './stamp';

/** Names a file that the cached value depends on. Call it before the file is read. */
export type Watch = (file: string) => void;

/**
 * Caches what `read` returns until a file that it watched is changed, created or deleted. Concurrent calls share
 * one read, and a failure is not cached.
 */
export function cacheUntilChanged<Input, Value>(read: (input: Input, watch: Watch) => Promise<Value>) {
  const kept = new Map<string, { stamps: Map<string, string>; value: Promise<Value> }>();
  return (input: Input): Promise<Value> => {
    const key = JSON.stringify(input);
    const known = kept.get(key);
    if (known && [...known.stamps].every(([file, stamp]) => readStamp(file) === stamp)) return known.value;
    const stamps = new Map<string, string>();
    const value = read(input, (file) => stamps.has(file) || stamps.set(file, readStamp(file)));
    kept.set(key, { stamps, value });
    value.catch(() => kept.delete(key));
    return value;
  };
}
