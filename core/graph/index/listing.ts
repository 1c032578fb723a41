import { objectSizes } from '../../git/cat-file';
import { diffTrees, entryId } from '../../git/diff-tree';
import { listIndex, listTree } from '../../git/entries';
import type { Repository } from '../../git/repository';
import { type FileBytes, readSizedBlobs } from '../../reader/file-bytes';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { dialectOf, isManifest } from '../parse/dialect';
import type { GraphSource } from '../query';

export const maxSourceBytes = 1024 * 1024;
/** How the modes of plain and executable files begin. */
const fileModes = '100';

/** The source files and manifests of one state of a repository. */
export interface Listing {
  /** Each file's content id, in path order. */
  hashes: ReadonlyMap<string, string>;
  /** The commit, if it is one's. */
  commit?: string;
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

type Stored = Exclude<GraphSource, 'working'>;

const inPathOrder = (files: [string, string][]) => new Map(files.sort(([a], [b]) => (a < b ? -1 : 1)));

async function listWhole(repository: Repository, source: Stored, signal: AbortSignal) {
  // Of a conflicted file's sides, ours.
  const entries =
    source === 'index'
      ? (await listIndex(repository, { signal })).filter(({ stage }) => stage === 0 || stage === 2)
      : await listTree(repository, source.commit, { recursive: true, signal });
  const files = entries.filter(({ type, path }) => type === 'file' && isWanted(path));
  return inPathOrder(files.map(({ path, id }) => [path, id]));
}

/** Git reads only the folders that differ, and the two listings share their strings. */
async function listFrom(repository: Repository, known: Listing, commit: string, signal: AbortSignal) {
  const hashes = new Map(known.hashes);
  let hasNewPath = false;
  for (const { path, to } of await diffTrees(repository, known.commit ?? null, commit, { signal })) {
    if (to?.startsWith(fileModes) && isWanted(path)) {
      hasNewPath ||= !hashes.has(path);
      hashes.set(path, entryId(to));
    } else {
      hashes.delete(path);
    }
  }
  return hasNewPath ? inPathOrder([...hashes]) : hashes;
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
  const hashes = await (known && source !== 'index'
    ? listFrom(repository, known, source.commit, signal).catch(whole)
    : whole());
  requireIndexable(hashes.size);
  return {
    hashes,
    ...(source === 'index' ? {} : source),
    async read(paths) {
      const ids = paths.map((path) => hashes.get(path) ?? '');
      const sizes = await objectSizes(repository, ids, signal);
      return ids.map(await readSizedBlobs(repository, ids, sizes, { maxBytes: maxSourceBytes, signal }));
    },
  };
}
