import { readObjectSizes } from '../../git/commands/cat-file';
import { diffTrees, entryId } from '../../git/commands/diff-tree';
import { streamIndex, streamTree } from '../../git/commands/entries';
import type { Entry } from '../../git/reads';
import type { Repository } from '../../git/repository';
import { type FileBytes, readSizedBlobs } from '../../reader/file-bytes';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { dialectOf, isManifest } from '../parse/file-type';
import type { GraphSource } from '../query';
import { type FileList, ListBuilder } from './file-list';

export const maxSourceBytes = 1024 * 1024;
/** How the modes of plain and executable files begin. */
const fileModes = '100';

/** The source files and manifests of one state of a repository. */
export interface Listing {
  files: FileList;
  /** The commit, if it is one's. */
  commit?: string;
  /** A file that is no longer what was listed is `missing`. */
  read(paths: readonly string[]): Promise<FileBytes[]>;
}

export const isWanted = (path: string) => dialectOf(path) !== undefined || isManifest(path);

/** A question about the whole graph takes some 13 KB of memory for each. */
const mostSourceFiles = 250_000;

export function requireIndexable(files: number): void {
  if (files <= mostSourceFiles) return;
  throw new Refusal(
    'too_large',
    msg`This repository has ${files} source files, and the code graph takes at most ${mostSourceFiles}.`,
    msg`Everything else works, search_code included. Ignore generated folders to bring the number down.`,
  );
}

type Stored = Exclude<GraphSource, 'working'>;

async function listWhole(repository: Repository, source: Stored, signal: AbortSignal) {
  const stream: AsyncIterable<(Entry & { stage?: number })[]> =
    source === 'index' ? streamIndex(repository, signal) : streamTree(repository, source.commit, signal);
  const builder = new ListBuilder();
  for await (const entries of stream) {
    // Of a conflicted file's sides, ours.
    for (const { path, type, id, stage = 0 } of entries)
      if (type === 'file' && (stage === 0 || stage === 2) && isWanted(path)) builder.add([path, id]);
  }
  return builder.finish();
}

/** Git reads only the folders that differ. */
async function listFrom(repository: Repository, known: Listing, commit: string, signal: AbortSignal) {
  const changes = await diffTrees(repository, known.commit ?? null, commit, { signal });
  return known.files.with(
    changes
      .filter(({ path }) => isWanted(path))
      .map(({ path, to }) => [path, to?.startsWith(fileModes) ? entryId(to) : undefined]),
  );
}

export async function listStored(
  repository: Repository,
  source: Stored,
  earlier: readonly Listing[],
  signal: AbortSignal,
): Promise<Listing> {
  const known = repository.withoutGit ? undefined : earlier.find(({ commit }) => commit);
  const whole = () => listWhole(repository, source, signal);
  // The earlier commit may have been pruned since.
  const files = await (known && source !== 'index'
    ? listFrom(repository, known, source.commit, signal).catch(whole)
    : whole());
  requireIndexable(files.size);
  return {
    files,
    ...(source === 'index' ? {} : source),
    async read(paths) {
      const ids = paths.map((path) => files.hashOf(path) ?? '');
      const sizes = await readObjectSizes(repository, ids, signal);
      return ids.map(await readSizedBlobs(repository, ids, sizes, { maxBytes: maxSourceBytes, signal }));
    },
  };
}
