import { buildIndex } from '../index/build';
import type { Query } from '../query';

/** Everything that the worker can be asked, by name. */
export const allQueries = {
  buildIndex,
} satisfies Record<string, Query>;
