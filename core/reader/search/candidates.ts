import { closeSync, constants, lstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { readObjectSizes } from '../../git/commands/cat-file';
import { listTree } from '../../git/commands/entries';
import { listWorkingFiles } from '../../git/commands/working-files';
import type { Entry } from '../../git/reads';
import type { Repository } from '../../git/repository';
import { mayBeGarbled } from '../../schemas/paths';
import { hasCode } from '../../schemas/refusal';
import { maxCitedBytes } from '../citations/citations';
import { readDeclaredEncodings } from '../declared-encoding';
import { detectEncoding } from '../decode';
import { type FileBytes, readFileBytes, readSizedBlobs } from '../file-bytes';
import { byPath, noSuchFolder } from '../listing';
import { prefilterFiles } from './prefilter';
import type { Pattern } from './ripgrep';

/** A file that may hold a match. The policy has not judged its content yet. */
export interface Candidate {
  path: string;
  found: FileBytes;
  /** Names the content, if anything does, so that what is learnt from it can be kept. */
  key?: string | undefined;
}

export interface Scope {
  repository: Repository;
  directory: string;
  isWanted(path: string): boolean;
  signal: AbortSignal;
}

const batchBytes = 8 * 1024 * 1024;
export const filesOpenAtOnce = 16;
const pathsCheckedAtOnce = 128;
const mostFilesPerBatch = 1024;
const unavailable: FileBytes = { kind: 'unavailable' };
const fileStart = Buffer.alloc(4096);

/** Tells quickly whether a file is worth reading whole. One that fails here is read, so that the failure is named. */
function probe(location: string): 'missing' | 'binary' | 'worth reading' {
  try {
    const stats = lstatSync(location, { throwIfNoEntry: false });
    if (!stats?.isFile()) return 'missing';
    if (stats.size > maxCitedBytes) return 'worth reading';
    const handle = openSync(location, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const start = fileStart.subarray(0, readSync(handle, fileStart));
      return start.includes(0) && !detectEncoding(start) ? 'binary' : 'worth reading';
    } finally {
      closeSync(handle);
    }
  } catch {
    return 'worth reading';
  }
}

/** Leaves out what is not on disk, as in a sparse checkout, and what is binary unless its encoding is declared. */
async function keepTextFiles({ repository, signal }: Scope, paths: string[]) {
  const named = paths.filter((path) => !mayBeGarbled(path));
  const { missing = [], binary = [] } = Object.groupBy(named, (path) => probe(join(repository.root, path)));
  const declared = await readDeclaredEncodings(repository, binary, signal);
  const dropped = new Set([...missing, ...binary.filter((path) => !declared.has(path))]);
  return paths.filter((path) => !dropped.has(path));
}

export async function readCandidate(repository: Repository, path: string): Promise<Candidate[]> {
  try {
    const found = await readFileBytes(repository, { path }, { maxBytes: maxCitedBytes });
    if (found.kind === 'missing' && mayBeGarbled(path)) return [{ path, found: unavailable }];
    return found.kind === 'bytes' && found.isLink ? [] : [{ path, found }];
  } catch (error) {
    if (hasCode(error, 'path_refused')) return [];
    if (!hasCode(error, 'EACCES', 'EPERM', 'EBUSY', 'stale')) throw error;
    return [{ path, found: unavailable }];
  }
}

export function* slicesOf<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/**
 * The files that Git lists, less those that ripgrep has ruled out. They come in path order, and in batches that
 * grow.
 */
export async function* candidatesOnDisk(scope: Scope, pattern: Pattern, filesInFirstBatch: number) {
  const { repository, directory, isWanted, signal } = scope;
  const listFiles = async () => {
    const files = await listWorkingFiles(repository, { paths: directory ? [directory] : [], signal });
    if (directory && files.length === 0) throw noSuchFolder(directory);
    return files;
  };
  const remaining = (await prefilterFiles(scope, listFiles, pattern)).sort();
  let [batch, bytes, filesPerBatch] = [[] as Candidate[], 0, filesInFirstBatch];
  for (const paths of slicesOf(remaining, pathsCheckedAtOnce)) {
    // Lets a time limit or a cancellation through, even where no file is read.
    await setImmediate(undefined, { signal });
    const textFiles = await keepTextFiles(scope, paths.filter(isWanted));
    for (const some of slicesOf(textFiles, filesOpenAtOnce)) {
      signal.throwIfAborted();
      for (const candidate of (
        await Promise.all(some.map((path) => readCandidate(repository, path)))
      ).flat()) {
        batch.push(candidate);
        if (candidate.found.kind === 'bytes') bytes += candidate.found.bytes.length;
      }
      if (batch.length < filesPerBatch && bytes < batchBytes) continue;
      yield batch;
      // Each batch starts a process, so they grow while the page stays short.
      [batch, bytes, filesPerBatch] = [[], 0, Math.min(filesPerBatch * 4, mostFilesPerBatch)];
    }
  }
  yield batch;
}

/** Every file of a commit, in path order and in batches. */
export async function* candidatesAt(scope: Scope, rev: string) {
  const { repository, directory, isWanted, signal } = scope;
  const paths = directory ? [directory] : [];
  const entries = await listTree(repository, rev, { paths, recursive: true, signal });
  if (directory && entries.length === 0) throw noSuchFolder(directory);
  yield* candidatesAmong(
    scope,
    entries.filter(({ path, type }) => type === 'file' && isWanted(path)).sort(byPath),
  );
}

/** These files of a commit or of the index, in batches. */
export async function* candidatesAmong(
  { repository, signal }: Scope,
  files: readonly Pick<Entry, 'path' | 'id'>[],
) {
  const ids = files.map(({ id }) => id);
  const sizes = await readObjectSizes(repository, ids, signal);
  let offset = 0;
  const batches = Map.groupBy(files, ({ id }) => {
    offset += sizes.get(id) ?? 0;
    return Math.floor(offset / batchBytes);
  });
  for (const batch of batches.values()) {
    const batchIds = batch.map(({ id }) => id);
    const blob = await readSizedBlobs(repository, batchIds, sizes, { maxBytes: maxCitedBytes, signal });
    yield batch.map(
      ({ path, id }): Candidate => ({ path, found: mayBeGarbled(path) ? unavailable : blob(id), key: id }),
    );
  }
}
