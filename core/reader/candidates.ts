import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readObjectSizes } from '../git/commands/cat-file';
import { listTree } from '../git/commands/entries';
import { listWorkingFiles } from '../git/commands/working-files';
import type { Repository } from '../git/repository';
import { mayBeGarbled } from '../schemas/paths';
import { hasCode } from '../schemas/refusal';
import { maxCitedBytes } from './citations';
import { listDeclaredEncodings } from './declared-encoding';
import { type FileBytes, readFileBytes, readSizedBlobs } from './file-bytes';
import { byPath, noSuchFolder } from './listing';
import { outlineOf } from './regex-outline';
import type { Pattern } from './ripgrep';
import { disguisesOf, screenFiles } from './screening';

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
/** Past this many, screening once more is quicker than reading each file. */
const filesReadByOutline = 500;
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

async function* readInBatches(scope: Scope, paths: readonly string[], filesPerBatch: number) {
  const { repository, isWanted, signal } = scope;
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

/** In path order, and in batches that each may be enough to fill a page. */
export async function* candidatesOnDisk(scope: Scope, pattern: Pattern, filesPerBatch: number) {
  const { repository, directory, isWanted, signal } = scope;
  const place = { root: repository.root, directory, signal };
  const listSorted = async () => {
    const files = await listWorkingFiles(repository, { paths: directory ? [directory] : [], signal });
    if (directory && files.length === 0) throw noSuchFolder(directory);
    return files.sort();
  };
  const readLikely = async function* (list: () => Promise<string[]>) {
    const disguises = await disguisesOf(pattern, () => listDeclaredEncodings(repository, signal));
    yield* readInBatches(scope, await screenFiles(place, list(), pattern, disguises), filesPerBatch);
  };
  // Screening for secrets and other encodings takes many times as long as for an outline.
  const outline = pattern.regex && outlineOf(pattern.query);
  if (!outline) return yield* readLikely(listSorted);
  const paths = (await screenFiles(place, listSorted(), { ...pattern, query: outline })).filter(isWanted);
  yield* readInBatches(scope, paths.splice(0, filesReadByOutline), filesPerBatch);
  if (paths.length > 0) yield* readLikely(async () => paths);
}

/** Every file of a commit, in path order and in batches. */
export async function* candidatesAt({ repository, directory, isWanted, signal }: Scope, rev: string) {
  const paths = directory ? [directory] : [];
  const entries = await listTree(repository, rev, { paths, recursive: true, signal });
  if (directory && entries.length === 0) throw noSuchFolder(directory);
  const files = entries.filter(({ path, type }) => type === 'file' && isWanted(path)).sort(byPath);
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
      ({ path, id }): Candidate => ({ path, found: mayBeGarbled(path) ? unavailable : blob(id) }),
    );
  }
}
