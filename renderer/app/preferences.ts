import type { z } from 'zod';
import { create } from 'zustand';

const formatVersion = 1;

export function readStored<T>(key: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(localStorage.getItem(key) ?? ''));
  } catch {
    return undefined;
  }
}

/**
 * A layout preference, such as split or unified, that is saved in `localStorage`. Never use it for a user's
 * content.
 */
export function createPreference<T>(name: string, schema: z.ZodType<T>, initial: T) {
  const key = `v${formatVersion}:${name}`;
  const useStore = create(() => ({ value: readStored(key, schema) ?? initial }));
  return {
    useValue: () => useStore(({ value }) => value),
    get: () => useStore.getState().value,
    set(value: T) {
      useStore.setState({ value });
      localStorage.setItem(key, JSON.stringify(value));
    },
  };
}
