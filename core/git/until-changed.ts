import { statSync } from 'node:fs';

type Watch = (file: string) => void;

function stampOf(file: string): string {
  try {
    const { ino, size, mtimeNs, ctimeNs } = statSync(file, { bigint: true });
    return [ino, size, mtimeNs, ctimeNs].join();
  } catch {
    return '';
  }
}

/** Keeps what `read` found for as long as none of the files that it watched changes, comes or goes. */
export function untilChanged<Input, Value>(read: (input: Input, watch: Watch) => Promise<Value>) {
  const kept = new Map<string, { stamps: Map<string, string>; value: Value }>();
  return async (input: Input): Promise<Value> => {
    const key = JSON.stringify(input);
    const known = kept.get(key);
    if (known && [...known.stamps].every(([file, stamp]) => stampOf(file) === stamp)) return known.value;
    const stamps = new Map<string, string>();
    const value = await read(input, (file) => stamps.has(file) || stamps.set(file, stampOf(file)));
    kept.set(key, { stamps, value });
    return value;
  };
}
