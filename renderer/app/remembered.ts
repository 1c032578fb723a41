import type { z } from 'zod';
import { create } from 'zustand';

const formatVersion = 1;

function recall<T>(key: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(localStorage.getItem(key) ?? ''));
  } catch {
    return undefined;
  }
}

/** A choice of layout that outlives a restart, such as split or unified. Never for content. */
export function remembered<T>(name: string, schema: z.ZodType<T>, initial: T) {
  const key = `v${formatVersion}:${name}`;
  const useStore = create(() => ({ value: recall(key, schema) ?? initial }));
  return {
    useValue: () => useStore(({ value }) => value),
    get: () => useStore.getState().value,
    set(value: T) {
      useStore.setState({ value });
      localStorage.setItem(key, JSON.stringify(value));
    },
  };
}
