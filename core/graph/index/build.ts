import { forgetCorpus } from '../find/corpus';
import type { Totals } from '../graph';
import type { QueryContext } from '../query';
import { forgetGraphs } from './graph-cache';

/** Indexes the working tree and returns its counts. With `rebuild`, the stored index is discarded first. */
export async function buildIndex(
  context: QueryContext,
  { rebuild }: { rebuild: boolean },
): Promise<Omit<Totals, 'testFiles'>> {
  if (rebuild) {
    forgetGraphs(context.repository);
    forgetCorpus(context.repository);
  }
  const { files, symbols, skipped } = (await context.graph()).totals;
  return { files, symbols, skipped };
}
