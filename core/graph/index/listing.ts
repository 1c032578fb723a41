import { objectSizes } from '../../git/cat-file';
import { listIndex, listTree } from '../../git/entries';
import type { Repository } from '../../git/repository';
import { type FileBytes, readSizedBlobs } from '../../reader/file-bytes';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { dialectOf, isManifest } from '../parse/dialect';
import type { GraphSource } from '../query';

export const maxSourceBytes = 1024 * 1024;

/** The source files and manifests of one state of a repository. */
export interface Listing {
  /** Each file's content id, in path order. */
  hashes: ReadonlyMap<string, string>;
  /** A file that is no longer what was listed is `missing`. */
  read(paths: readonly string[]): Promise<FileBytes[]>;
}

export const isWanted = (path: string) => dialectOf(path) !== undefined || isManifest(path);

/** The graph takes about 6 KB of memory for each. */
const mostSourceFiles = 250_000;

export function requireIndexable(files: number): void {
  if (files <= mostSourceFiles) return;
  throw new Refusal(
    'too_large',
    msg`This repository has ${files} source files, and the code graph takes at most ${mostSourceFiles}.`,
    msg`Everything else works, search_code included. Ignore generated folders to bring the number down.`,
  );
}

export async function listStored(
  repository: Repository,
  source: Exclude<GraphSource, 'working'>,
  signal: AbortSignal,
): Promise<Listing> {
  // Of a conflicted file's sides, ours.
  const entries =
    source === 'index'
      ? (await listIndex(repository, { signal })).filter(({ stage }) => stage === 0 || stage === 2)
      : await listTree(repository, source.commit, { recursive: true, signal });
  const files = entries.filter(({ type, path }) => type === 'file' && isWanted(path));
  requireIndexable(files.length);
  const hashes = new Map(files.sort((a, b) => (a.path < b.path ? -1 : 1)).map(({ path, id }) => [path, id]));
  return {
    hashes,
    async read(paths) {
      const ids = paths.map((path) => hashes.get(path) ?? '');
      const sizes = await objectSizes(repository, ids, signal);
      return ids.map(await readSizedBlobs(repository, ids, sizes, { maxBytes: maxSourceBytes, signal }));
    },
  };
}
