import { z } from 'zod';
import { legacyEncodings } from '../schemas/reading';
import type { Tool } from './tool';

export const pathArgument = z.string().max(4096);
/**
 * Checks whether a revision searches commit messages, as `:/text` does. Such a search could confirm a guess
 * at a masked secret.
 */
export function searchesMessages(revision: string): boolean {
  return /^:\/|\^\{\//.test(revision);
}

export const noMessageSearch = 'Find the commit with the query of get_history, and give its id';
export const revisionArgument = z
  .string()
  .max(1000)
  .refine((revision) => !searchesMessages(revision), noMessageSearch);
export const revArgument = revisionArgument.optional().describe('Default: the working tree');
export const skipArgument = z.int().min(0).default(0).describe("The previous page's nextSkip");
export const encodingArgument = z
  .string()
  .toLowerCase()
  .refine(
    (name) => legacyEncodings.some((known) => known === name),
    `Give one of ${legacyEncodings.join(', ')}`,
  )
  .optional()
  .describe('Overrides a guess, as big5');
export const lineArgument = z.int().min(1).optional();

export function pageOf<Item>(items: readonly Item[], skip: number, size: number) {
  return { items: items.slice(skip, skip + size), nextSkip: items.length > skip + size ? skip + size : null };
}

/** Returns the `endPage` of a tool whose `skip` counts the items of these lists. */
export function endLists(...names: string[]): Tool['endPage'] {
  return (page, count, skip) => {
    const lists = names.map((name) => [name, page[name] as unknown[]] as const);
    if (lists.every(([, { length }]) => length <= count)) return page;
    const cut = lists.map(([name, items]) => [name, items.slice(0, count)]);
    return { ...page, ...Object.fromEntries(cut), nextSkip: skip + count };
  };
}
