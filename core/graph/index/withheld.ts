import { join } from 'node:path';
import type { Repository } from '../../git/repository';
import { listTrackedFiles } from '../../git/working-files';
import { type FileBytes, readFileBytes } from '../../reader/file-bytes';
import { loadPolicy } from '../../reader/policy';
import type { GraphSource } from '../query';
import { maxSourceBytes } from './listing';
import { statOf } from './stamps';

const noBytes: FileBytes = { kind: 'bytes', bytes: Buffer.alloc(0) };

/** The paths that the policy keeps from tools, by their names now or before. Keys are found while parsing. */
export async function findWithheld(
  repository: Repository,
  source: GraphSource,
  paths: Iterable<string>,
  signal: AbortSignal,
) {
  const rev = typeof source === 'object' ? source.commit : undefined;
  if (rev === repository.emptyTree) return [];
  const policy = await loadPolicy(repository, [rev], signal);
  const tracked = source === 'working' ? new Set(await listTrackedFiles(repository, { signal })) : undefined;
  const withheld: string[] = [];
  for (const path of paths) {
    // Only a new file or a hard link can be a withheld one that Git does not know has moved.
    const isSuspect = tracked && (!tracked.has(path) || statOf(join(repository.root, path))?.nlink !== 1);
    const found = isSuspect
      ? await readFileBytes(repository, { path }, { maxBytes: maxSourceBytes, signal }).catch(() => noBytes)
      : noBytes;
    const { kind } = await policy.judge({ path, rev, stage: source === 'index' ? 0 : undefined }, found);
    if (kind === 'secret' || kind === 'denied') withheld.push(path);
  }
  return withheld;
}
