import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { entryId, treeEntries } from '../git/diff-tree';
import type { WriteLock } from '../git/lock';
import { blobId, objectHash } from '../git/object-id';
import type { Repository } from '../git/repository';
import { rangeInput } from '../git/rev-list';
import { streamGit, writeGit } from '../git/run';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { readSettings } from '../settings/settings';
import { type Checkpoint, changedPaths } from './checkpoint';
import { blobIdOf, bytesOf, Disk, inTurns } from './disk';
import { absent, type FileState, type Files } from './state';
import { listStored, newStoreId, storedFiles, writeStored } from './store';

const writesAtOnce = 16;

export function largestKeptFile(repository: Repository): number {
  return readSettings(repository)['journal.maxFileMb'] * 2 ** 20;
}

/** The state of each working file. Nothing is copied. */
export async function readFiles(
  repository: Repository,
  now: Checkpoint,
  paths: Iterable<string>,
  { tooLarge = new Set(), signal }: { tooLarge?: ReadonlySet<string>; signal?: AbortSignal | undefined } = {},
): Promise<Files> {
  const disk = new Disk(repository.root);
  const changed = new Set(changedPaths(now));
  const limit = largestKeptFile(repository);
  const stateOf = async (path: string): Promise<FileState> => {
    const stats = disk.file(path);
    if (!stats) {
      const emptyFolders = disk.emptyFoldersAt(path);
      return emptyFolders.length > 0 ? { kind: 'absent', emptyFolders } : absent;
    }
    const { size } = stats;
    if (tooLarge.has(path)) return { kind: 'too-large', size };
    if (size > limit && !changed.has(path)) {
      const entry = (await treeEntries(repository, now.head.commit, [path], signal)).get(path);
      if (entry) return { kind: 'checkout', entry };
    }
    const id = await blobIdOf(repository, join(repository.root, path), stats);
    return stats.isSymbolicLink()
      ? { kind: 'link', id, size, mode: 0 }
      : { kind: 'file', id, size, mode: stats.mode & 0o777 };
  };
  const files: Files = new Map();
  for await (const path of inTurns(paths, signal)) files.set(path, await stateOf(path));
  return files;
}

async function* unchangedBytes(
  repository: Repository,
  path: string,
  { id, size }: { id: string; size: number },
) {
  const stats = new Disk(repository.root).file(path);
  const hash = objectHash(repository, 'blob', size);
  for await (const chunk of stats ? bytesOf(join(repository.root, path), stats) : []) {
    hash.update(chunk);
    yield chunk;
  }
  if (hash.digest('hex') === id) return;
  throw new Refusal(
    'stale',
    msg`${path} changed while the snapshot was being taken.`,
    msg`Stop the program that writes it, and try again.`,
  );
}

/** The store's copy of some bytes, if it is there and intact. */
export async function findContent(repository: Repository, id: string) {
  const file = storedFiles(repository, 'content')(id);
  return file && (await blobIdOf(repository, file.path, file.stats)) === id ? file : null;
}

/** Copies the raw bytes of each file into the store, unless it has them or HEAD holds exactly those. */
export async function keepFiles(repository: Repository, now: Checkpoint, files: Files, signal?: AbortSignal) {
  const unstaged = new Set(now.unstaged);
  const maybeCommitted = [...files].flatMap(([path, file]) =>
    'id' in file && !unstaged.has(path) ? path : [],
  );
  const committed = await treeEntries(repository, now.head.commit, maybeCommitted, signal);
  const safe = new Set([...committed.values()].map(entryId));
  const limit = pLimit(writesAtOnce);
  let failed = false;
  const copies = [...files].map(([path, file]) => {
    if (!('id' in file) || safe.has(file.id)) return null;
    safe.add(file.id);
    return limit(async () => {
      if (failed || (await findContent(repository, file.id))) return;
      signal?.throwIfAborted();
      await writeStored(repository, 'content', file.id, unchangedBytes(repository, path, file));
    }).catch((error) => {
      failed = true;
      throw error;
    });
  });
  for (const copy of await Promise.allSettled(copies)) if (copy.status === 'rejected') throw copy.reason;
}

/** Puts bytes in the store, and gives the file that `restore` makes of them. */
export async function keepAsFile(repository: Repository, bytes: Buffer, mode: number): Promise<FileState> {
  const id = blobId(repository, bytes);
  await writeStored(repository, 'content', id, [bytes]);
  return { kind: 'file', id, size: bytes.length, mode };
}

/**
 * Packs staged blobs and stashes into the store. A ref would keep them from `git gc` too, but
 * `git push --mirror` would publish them.
 */
export async function keepObjects(
  repository: Repository,
  entry: string,
  { blobs, stashes }: { blobs: readonly string[]; stashes: readonly string[] },
): Promise<void> {
  const inputs = [
    rangeInput(blobs),
    rangeInput(
      stashes,
      stashes.map((id) => `${id}^1`),
    ),
  ];
  for (const input of inputs.filter(Boolean)) {
    const pack = streamGit(repository, ['pack-objects', '--revs', '--stdout', '--quiet', '--window=0'], {
      input,
    });
    await writeStored(repository, 'content', `${entry}.${newStoreId()}.pack`, pack);
  }
}

/** Gives Git back whichever packed objects of these entries it has pruned. */
export async function unpackObjects(lock: WriteLock, entries: readonly string[]): Promise<void> {
  const find = storedFiles(lock.repository, 'content');
  for (const name of listStored(lock.repository, 'content')) {
    const file = name.endsWith('.pack') && entries.some((entry) => name.startsWith(entry)) && find(name);
    if (file) await writeGit(lock, ['unpack-objects', '-q'], { input: await readFile(file.path) });
  }
}
