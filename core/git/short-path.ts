import { baseName } from '../schemas/paths';
import { shortestUniquePaths } from '../schemas/unique-paths';
import { listWorkingFiles } from './commands/working-files';
import type { Repository } from './repository';

/** The chips of one answer or one review come within moments of each other, and share one listing. */
const listingLifetimeMs = 5000;
const listings = new Map<string, Promise<Map<string, string[]>>>();

function listByName(repository: Repository): Promise<Map<string, string[]>> {
  const { root } = repository;
  const known = listings.get(root);
  if (known) return known;
  const listing = listWorkingFiles(repository, {}).then((paths) => Map.groupBy(paths, baseName));
  listings.set(root, listing);
  setTimeout(() => listings.delete(root), listingLifetimeMs).unref();
  return listing;
}

/** The shortest end of a path that no other file of the working tree ends with. */
export async function findShortPath(repository: Repository, path: string): Promise<string> {
  const namesakes = (await listByName(repository)).get(baseName(path)) ?? [];
  return shortestUniquePaths([path, ...namesakes]).get(path) ?? path;
}
