import { buildIndex } from '../index/build';
import { queries } from '../queries/table';
import type { Query } from '../query';

/** Everything that the worker can be asked, by name. */
export const allQueries = {
  buildIndex,
  ...queries,
} satisfies Record<string, Query>;
