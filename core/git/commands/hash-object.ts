import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withScratchFolder } from '../files/scratch';
import type { Repository } from '../repository';
import { readText } from '../run';

/** Stores bytes as they are, through no filter and no conversion of line ends, and gives their id. */
export function storeBlob(repository: Repository, bytes: Buffer, signal?: AbortSignal): Promise<string> {
  return readText(repository, ['hash-object', '-w', '--no-filters', '--stdin'], { input: bytes, signal });
}

/** As `storeBlob`, for many objects in one run of Git. Gives their ids in order. */
export function storeObjects(
  repository: Repository,
  type: 'blob' | 'commit',
  objects: readonly Buffer[],
  signal?: AbortSignal,
): Promise<string[]> {
  return withScratchFolder(async (scratch) => {
    for (const [index, bytes] of objects.entries()) writeFileSync(join(scratch, String(index)), bytes);
    const input = objects.map((_, index) => `${join(scratch, String(index))}\n`).join('');
    const args = ['hash-object', '-t', type, '-w', '--no-filters', '--stdin-paths'];
    return (await readText(repository, args, { input, signal })).split('\n').filter(Boolean);
  });
}

/**
 * Does what Git does when asked to store an object that it has as a file: renews the file's time, so that `git gc`
 * leaves it. Returns false if there is no such file, and the object has to be stored.
 */
export function freshenLooseObject({ commonDir, scratchObjects }: Repository, id: string): boolean {
  const now = new Date();
  try {
    utimesSync(join(scratchObjects ?? join(commonDir, 'objects'), id.slice(0, 2), id.slice(2)), now, now);
    return true;
  } catch {
    return false;
  }
}
