import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { objectSizes } from '../git/cat-file';
import { listTree } from '../git/entries';
import type { Repository } from '../git/repository';
import { listWorkingFiles } from '../git/working-files';
import { mayBeGarbled } from '../schemas/paths';
import { hasCode } from '../schemas/refusal';
import { maxCitedBytes } from './citations';
import { type FileBytes, readFileBytes, readSizedBlobs } from './file-bytes';
import { byPath, noSuchFolder } from './listing';
import { type Pattern, screenFiles } from './ripgrep';

/** A file that may hold a match. The policy has not yet judged its bytes. */
export interface Candidate {
  path: string;
  found: FileBytes;
}

interface Scope {
  repository: Repository;
  directory: string;
  isWanted(path: string): boolean;
  signal: AbortSignal;
}

const batchBytes = 8 * 1024 * 1024;
const filesOpenAtOnce = 16;
const unavailable: FileBytes = { kind: 'unavailable' };

async function readCandidate(repository: Repository, path: string): Promise<Candidate[]> {
  // A sparse checkout can lack a million files, and failing to open one costs far more than this.
  if (!existsSync(join(repository.root, path)))
    return mayBeGarbled(path) ? [{ path, found: unavailable }] : [];
  try {
    const found = await readFileBytes(repository, { path }, { maxBytes: maxCitedBytes });
    return found.kind === 'bytes' && found.isLink ? [] : [{ path, found }];
  } catch (error) {
    if (hasCode(error, 'path_refused')) return [];
    if (!hasCode(error, 'EACCES', 'EPERM', 'EBUSY', 'stale')) throw error;
    return [{ path, found: unavailable }];
  }
}

/** In path order, and in batches that each may be enough to fill a page. */
export async function* candidatesOnDisk(scope: Scope, pattern: Pattern, filesPerBatch: number) {
  const { repository, directory, isWanted, signal } = scope;
  const [files, mayMatch] = await Promise.all([
    listWorkingFiles(repository, { paths: directory ? [directory] : [], signal }),
    screenFiles(repository.root, directory, pattern, signal),
  ]);
  if (directory && files.length === 0) throw noSuchFolder(directory);
  const paths = files.filter(mayMatch).sort();
  let batch: Candidate[] = [];
  let bytes = 0;
  for (let start = 0; start < paths.length; start += filesOpenAtOnce) {
    signal.throwIfAborted();
    const reads = paths
      .slice(start, start + filesOpenAtOnce)
      .filter(isWanted)
      .map((path) => readCandidate(repository, path));
    for (const candidate of (await Promise.all(reads)).flat()) {
      batch.push(candidate);
      if (candidate.found.kind === 'bytes') bytes += candidate.found.bytes.length;
    }
    if (batch.length < filesPerBatch && bytes < batchBytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  yield batch;
}

/** Every file of a commit, in path order and in batches. */
export async function* candidatesAt({ repository, directory, isWanted, signal }: Scope, rev: string) {
  const paths = directory ? [directory] : [];
  const entries = await listTree(repository, rev, { paths, recursive: true, signal });
  if (directory && entries.length === 0) throw noSuchFolder(directory);
  const files = entries.filter(({ path, type }) => type === 'file' && isWanted(path)).sort(byPath);
  const ids = files.map(({ id }) => id);
  const sizes = await objectSizes(repository, ids, signal);
  let offset = 0;
  const batches = Map.groupBy(files, ({ id }) => {
    offset += sizes.get(id) ?? 0;
    return Math.floor(offset / batchBytes);
  });
  for (const batch of batches.values()) {
    const batchIds = batch.map(({ id }) => id);
    const blob = await readSizedBlobs(repository, batchIds, sizes, { maxBytes: maxCitedBytes, signal });
    yield batch.map(
      ({ path, id }): Candidate => ({ path, found: mayBeGarbled(path) ? unavailable : blob(id) }),
    );
  }
}
