import type { WriteLock } from '../lock';
import { writeGit } from '../run';

/** Makes these paths in the index as they are in `HEAD`, even before the first commit. A merge stays under way. */
export async function resetPaths(lock: WriteLock, paths: readonly string[], signal?: AbortSignal) {
  if (paths.length > 0) await writeGit(lock, ['reset', '--quiet'], { stdinPaths: paths, signal });
}
