import { withLibraryFallback } from '../library-fallback';
import type { Repository } from '../repository';
import { readGit } from '../run';
import { readByIds } from './by-ids';

/** The best common ancestor of two commit ids, or `null` for unrelated histories. */
export const findMergeBase = withLibraryFallback('findMergeBase', async (repository, one, other, signal) => {
  const output = await readByIds(repository, [one, other], ['merge-base', one, other], {
    signal,
    expect: [1],
  });
  return output.toString().trim() || null;
});

export async function isAncestor(
  repository: Repository,
  ancestor: string,
  descendant: string,
  signal?: AbortSignal,
) {
  const args = ['merge-base', '--is-ancestor', ancestor, descendant];
  return (await readGit(repository, args, { signal, expect: [1] })).code === 0;
}
