import { buildIndex } from '../index/build';
import { queries } from '../queries/table';
import { viewQueries } from '../queries/view/table';
import type { Query } from '../query';

/** Everything that the worker can be asked, by name. */
export const allQueries = {
  buildIndex,
  ...queries,
  ...viewQueries,
} satisfies Record<string, Query>;
