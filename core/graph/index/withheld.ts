import type { Repository } from '../../git/repository';
import { type FileBytes, readFileBytes } from '../../reader/file-bytes';
import { isWithheld, loadPolicy } from '../../reader/policy/policy';
import type { GraphSource } from '../query';
import { type Listing, maxSourceBytes } from './listing';

const noBytes: FileBytes = { kind: 'bytes', bytes: Buffer.alloc(0) };

/** Starts the reads that `findWithheld` needs, which are cached. It reports their failure itself. */
export function preparePolicy(repository: Repository, source: GraphSource): void {
  const rev = typeof source === 'object' ? source.commit : undefined;
  if (rev === repository.emptyTree) return;
  loadPolicy(repository, [rev])
    .then((policy) => policy.screen())
    .catch(() => undefined);
}

/**
 * Returns the paths that the sharing policy withholds from tools, by their current or former names. Private
 * keys are detected during parsing instead.
 */
export async function findWithheld(
  repository: Repository,
  source: GraphSource,
  { files, linked }: Listing,
  signal: AbortSignal,
) {
  const rev = typeof source === 'object' ? source.commit : undefined;
  if (rev === repository.emptyTree) return [];
  const policy = await loadPolicy(repository, [rev], signal);
  const { isTracked, isWithheldBlob, hasPlainName } = await policy.screen();
  const withheld: string[] = [];
  for (const chunk of files.chunks) {
    for (const [path, hash] of chunk.files()) {
      // Only a copy, an untracked file or a hard link can be a withheld file whose move Git does not know of,
      // so only those are read.
      const isSuspect =
        (source === 'working' && (!isTracked(path) || linked?.has(path))) || isWithheldBlob(hash);
      if (!isSuspect && hasPlainName(path)) continue;
      const file = { path, rev, stage: source === 'index' ? 0 : undefined };
      const found = isSuspect
        ? await readFileBytes(repository, file, { maxBytes: maxSourceBytes, signal }).catch(() => noBytes)
        : noBytes;
      if (isWithheld((await policy.judge(file, found)).kind)) withheld.push(path);
    }
  }
  return withheld;
}
