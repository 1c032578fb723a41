import { findObjectIds } from '../commands/cat-file';
import { readCachedConfig } from '../config/cached';
import { withScratchFolder, withScratchObjects } from '../files/scratch';
import { mergeTrees } from '../merging/merge-tree';
import type { Repository } from '../repository';
import { type GitOptions, gitFailure } from '../run';
import type { Span } from './fingerprints';

/** A merge driver can settle a conflict by dropping one side, which would make that side look merged. */
async function withoutDrivers(repository: Repository): Promise<Record<string, string>> {
  const drivers = (await readCachedConfig(repository)).filter(({ key }) => /^merge\..*\.driver$/s.test(key));
  return {
    ...Object.fromEntries(drivers.map(({ key }) => [key, 'exit 1'])),
    'merge.default': 'text',
    'merge.renormalize': 'false',
  };
}

/**
 * Says for each `<commit> <tip>` whether the commit has every change of the tip. It has if Git merges the tip into it
 * with no conflict, and no file changes. Nothing is written to the repository.
 */
export async function checkContainment(
  repository: Repository,
  spans: readonly Span[],
  options: Pick<GitOptions, 'signal' | 'env'>,
): Promise<boolean[]> {
  const pairs = spans.map((span) => span.split(' ') as [string, string]);
  const config = await withoutDrivers(repository);
  const [trees, merges] = await Promise.all([
    findObjectIds(
      repository,
      pairs.map(([commit]) => `${commit}^{tree}`),
    ),
    withScratchObjects(repository, (scratch) =>
      withScratchFolder((attributesIn) => mergeTrees(scratch, pairs, { ...options, config, attributesIn })),
    ),
  ]);
  if (merges.length < pairs.length) throw gitFailure('merge-tree', '');
  return merges.map(({ clean, tree }, index) => clean && tree === trees[index]);
}
