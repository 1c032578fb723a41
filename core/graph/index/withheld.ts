import type { Repository } from '../../git/repository';
import { type FileBytes, readFileBytes } from '../../reader/file-bytes';
import { isWithheld, loadPolicy, type Screen } from '../../reader/policy/policy';
import type { GraphSource } from '../query';
import type { Chunk, ListedFile } from './chunk';
import { type Listing, maxSourceBytes, unreadableHash } from './listing';

const noBytes: FileBytes = { kind: 'bytes', bytes: Buffer.alloc(0) };

/** Starts the reads that `findWithheld` needs, which are cached. It reports their failure itself. */
export function preparePolicy(repository: Repository, sources: readonly GraphSource[]): void {
  const commits = sources.map((source) => (typeof source === 'object' ? source.commit : undefined));
  const real = commits.filter((commit) => commit !== repository.emptyTree);
  if (real.length === 0) return;
  loadPolicy(repository, real)
    .then((policy) => policy.screen())
    .catch(() => undefined);
}

const screened = new WeakMap<Chunk, { key: Screen['key']; files: ListedFile[] }>();

/** Returns the files of a chunk that the screen does not clear. Commits share most chunks, so the answer is kept. */
function filesToJudge(chunk: Chunk, { key, isWithheldBlob, hasPlainName }: Screen): ListedFile[] {
  const known = screened.get(chunk);
  if (known?.key.every((item, at) => item === key[at])) return known.files;
  const files = chunk.files().filter(([path, hash]) => isWithheldBlob(hash) || !hasPlainName(path));
  screened.set(chunk, { key, files });
  return files;
}

/**
 * Returns the paths that the sharing policy withholds from tools, by their current or former names. Private
 * keys are detected during parsing instead.
 */
export async function findWithheld(
  repository: Repository,
  source: GraphSource,
  { files, linked, read }: Listing,
  signal: AbortSignal,
) {
  const rev = typeof source === 'object' ? source.commit : undefined;
  if (rev === repository.emptyTree) return [];
  const policy = await loadPolicy(repository, [rev], signal);
  const screen = await policy.screen();
  const { isTracked, isWithheldBlob, hasPlainName } = screen;
  /** A working file is opened again, since the listing does not say which other file it is a hard link of. */
  const readSuspect = async (path: string) =>
    source === 'working'
      ? readFileBytes(repository, { path }, { maxBytes: maxSourceBytes }).catch(() => undefined)
      : (await read([path]))[0];
  const withheld: string[] = [];
  for (const chunk of files.chunks) {
    for (const [path, hash] of linked?.size ? chunk.files() : filesToJudge(chunk, screen)) {
      // Only a copy, an untracked file or a hard link can be a withheld file whose move Git does not know of,
      // so only those are read.
      const isSuspect =
        (source === 'working' && (!isTracked(path) || linked?.has(path))) || isWithheldBlob(hash);
      if (!isSuspect && hasPlainName(path)) continue;
      const file = { path, rev, stage: source === 'index' ? 0 : undefined };
      const found = isSuspect && hash !== unreadableHash ? await readSuspect(path) : noBytes;
      // The index may have the content of a file that cannot be read now, and so cannot be cleared.
      if (!found || found.kind === 'missing' || isWithheld((await policy.judge(file, found)).kind))
        withheld.push(path);
    }
  }
  return withheld;
}
