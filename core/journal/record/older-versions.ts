/*
 * Each save of a file would cost its whole size. So once a version has been replaced by an edit, it is compressed with
 * an earlier version as the dictionary, and kept as `<id>.<base id>.zst`. A base is always a plain file.
 */

import { readFileSync } from 'node:fs';
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { blobId } from '../../git/formats/object-id';
import type { Repository } from '../../git/repository';
import { megabyte } from '../content';
import { queryColumn } from '../database';
import { withoutBlocking } from '../disk';
import { idsInName, retain } from '../retained-files';
import { storedFiles, writeStored } from '../store';
import { type RawFile, rawFiles } from '../stored-state';
import type { OpenRecord } from './chain';
import type { RecordedState } from './state';

const [smallestCompressed, largestCompressed] = [256, 2 * megabyte];
/** A version that does not shrink to this share of its size has drifted far, and becomes the next base. */
const worthwhileShare = 0.25;
const mostCompressedAtOnce = 200;

function readIntact(repository: Repository, id: string): Buffer | null {
  const stored = storedFiles(repository, 'kept')(id);
  const bytes = stored && stored.stats.size <= largestCompressed && readFileSync(stored.path);
  return bytes && blobId(repository, bytes) === id ? bytes : null;
}

/** Writes a version compressed against `base`, and returns its name. Returns `null` if that is not worthwhile. */
async function compressVersion(repository: Repository, { id, size }: RawFile, base: string) {
  if (size < smallestCompressed || id === base) return null;
  const [bytes, dictionary] = [readIntact(repository, id), readIntact(repository, base)];
  const compressed = bytes && dictionary && zstdCompressSync(bytes, { dictionary });
  if (!compressed || compressed.length > size * worthwhileShare) return null;
  const name = `${id}.${base}.zst`;
  await writeStored(repository, 'kept', name, [compressed], { sync: false });
  return name;
}

function decompress(repository: Repository, name: string): Buffer | null {
  const { id, base = '' } = idsInName(name);
  const [stored, dictionary] = [
    base && storedFiles(repository, 'kept')(name),
    base && readIntact(repository, base),
  ];
  if (!stored || !dictionary) return null;
  try {
    const bytes = zstdDecompressSync(readFileSync(stored.path), {
      dictionary,
      maxOutputLength: largestCompressed,
    });
    return blobId(repository, bytes) === id ? bytes : null;
  } catch {
    // The caller finds no plain file, and reports the copy as damaged.
    return null;
  }
}

/** Makes the compressed ones among these versions plain files again, which `owner` retains. */
export async function expandVersions(repository: Repository, owner: string, files: Iterable<RawFile>) {
  const find = storedFiles(repository, 'kept');
  const expanded: string[] = [];
  for await (const { id } of withoutBlocking(files)) {
    if (find(id)) continue;
    const names = queryColumn(
      repository,
      'SELECT name FROM kept WHERE name > ? AND name < ?',
      `${id}.`,
      `${id}/`,
    );
    const bytes = names
      .values()
      .filter((name) => /^[\w.]+$/.test(name))
      .map((name) => decompress(repository, name))
      .find(Boolean);
    if (!bytes) continue;
    await writeStored(repository, 'kept', id, [bytes], { sync: false });
    expanded.push(id);
  }
  if (expanded.length > 0) retain(repository, owner, expanded);
}

/** Compresses the versions that edits have replaced. Returns the name that each is kept under, and the new bases. */
export async function compressReplaced(
  repository: Repository,
  previous: OpenRecord | null,
  recorded: RecordedState,
  staying: ReadonlySet<string>,
) {
  const bases = new Map([...(previous?.bases ?? [])].filter(([path]) => recorded.files.has(path)));
  const compressed = new Map<string, string>();
  const replaced = rawFiles(previous?.state.files ?? new Map()).filter(
    ([path, { id }]) => recorded.files.has(path) && !staying.has(id),
  );
  for (const [path, file] of replaced.slice(0, mostCompressedAtOnce)) {
    const base = bases.get(path);
    const name = base && (await compressVersion(repository, file, base));
    if (name) compressed.set(file.id, name);
    else bases.set(path, file.id);
  }
  return { bases, compressed };
}
