import { buildIndex } from '../index/build';
import { queries } from '../queries/table';
import { viewQueries } from '../queries/view/table';
import type { Query } from '../query';

/** Every query that the worker can run, by name. */
export const allQueries = {
  buildIndex,
  ...queries,
  ...viewQueries,
} satisfies Record<string, Query>;
