import { join } from 'node:path';
import { listTrackedFiles } from '../../git/commands/working-files';
import type { Repository } from '../../git/repository';
import { type FileBytes, readFileBytes } from '../../reader/file-bytes';
import { isWithheld, loadPolicy } from '../../reader/policy/policy';
import type { GraphSource } from '../query';
import type { FileList } from './file-list';
import { maxSourceBytes } from './listing';
import { statOf } from './stamps';

const noBytes: FileBytes = { kind: 'bytes', bytes: Buffer.alloc(0) };

/**
 * Returns the paths that the sharing policy withholds from tools, by their current or former names. Private
 * keys are detected during parsing instead.
 */
export async function findWithheld(
  repository: Repository,
  source: GraphSource,
  files: FileList,
  signal: AbortSignal,
) {
  const rev = typeof source === 'object' ? source.commit : undefined;
  if (rev === repository.emptyTree) return [];
  const policy = await loadPolicy(repository, [rev], signal);
  const tracked = source === 'working' ? new Set(await listTrackedFiles(repository, { signal })) : undefined;
  const withheld: string[] = [];
  for (const path of files.paths()) {
    const file = { path, rev, stage: source === 'index' ? 0 : undefined };
    // Only a copy, an untracked file or a hard link can be a withheld file whose move Git does not know of,
    // so only those are read.
    const isSuspect =
      (tracked && (!tracked.has(path) || statOf(join(repository.root, path))?.nlink !== 1)) ||
      (await policy.isWithheldBlob(files.hashOf(path) ?? ''));
    const found = isSuspect
      ? await readFileBytes(repository, file, { maxBytes: maxSourceBytes, signal }).catch(() => noBytes)
      : noBytes;
    const { kind } = await policy.judge(file, found);
    if (isWithheld(kind)) withheld.push(path);
  }
  return withheld;
}
