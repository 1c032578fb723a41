import { hidesUntracked, readCachedConfig } from '../config/cached';
import type { WriteLock } from '../lock';
import { writeGit } from '../run';

/** Stages every change that status lists, outside a sparse checkout's cone too. It marks conflicts as resolved. */
export async function addEverything(lock: WriteLock, signal?: AbortSignal): Promise<void> {
  const which = hidesUntracked(await readCachedConfig(lock.repository)) ? '--update' : '--all';
  await writeGit(lock, ['add', which, '--sparse'], { signal });
}
