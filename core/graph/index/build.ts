import type { QueryContext } from '../query';
import { forgetGraphs } from './graphs';

interface IndexCounts {
  /** Source files that were read; the skipped ones are not among them. */
  files: number;
  symbols: number;
  skipped: number;
}

export async function buildIndex(
  context: QueryContext,
  { rebuild }: { rebuild: boolean },
): Promise<IndexCounts> {
  if (rebuild) forgetGraphs(context.repository);
  const { files } = await context.graph();
  const skipped = files.filter((file) => file.skipped).length;
  return {
    files: files.length - skipped,
    symbols: files.reduce((sum, file) => sum + file.symbolCount, 0),
    skipped,
  };
}
