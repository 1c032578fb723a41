import type { WriteLock } from './lock';
import { writeGit } from './run';

/** Stages every change, outside a sparse checkout's cone too. It marks conflicts as resolved. */
export async function addEverything(lock: WriteLock, signal?: AbortSignal): Promise<void> {
  await writeGit(lock, ['add', '--all', '--sparse'], { signal });
}
