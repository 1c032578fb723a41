import type { Repository } from '../repository';
import { writesLocalRefs } from './remote';

/**
 * Whether Git may go on into submodules as `fetch.recurseSubmodules` says. It fails in one whose working tree is
 * gone, and it hands `--prune` on to one that fetches into its own tags.
 */
export function mayFetchSubmodules({ checkouts = [] }: Repository): boolean {
  const inner = checkouts.filter(({ path }) => path !== '');
  return (
    inner.length > 0 &&
    !inner.some(({ isUnpopulated, config }) => isUnpopulated || config.some(writesLocalRefs))
  );
}
