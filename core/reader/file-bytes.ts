import { hash } from 'node:crypto';
import { constants } from 'node:fs';
import { lstat, open, realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { readObjectSizes, readObjects } from '../git/commands/cat-file';
import { listIndex, listTree } from '../git/commands/entries';
import { readLinkTarget } from '../git/files/link-target';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { outsideRefusal } from '../schemas/paths';
import { hasCode, Refusal } from '../schemas/refusal';
import { isSameName, projectPath, withinRoot } from './paths';

/**
 * Names one version of a file: at the commit `rev`, at a `stage` of the index, or with neither, in the working
 * tree.
 */
export interface FileSource {
  path: string;
  rev?: string | undefined;
  stage?: number | undefined;
}

/** The result of reading a file: its bytes, or the reason why there are none. */
export type FileBytes =
  /** `sharedInode` is set for a working file that has other hard links. */
  | { kind: 'bytes'; bytes: Buffer; isLink?: true; sharedInode?: string }
  | { kind: 'too_large'; size: number }
  /** There is no such file. A folder or a submodule does not count as one. */
  | { kind: 'missing' }
  /** Git lists the file, but this clone lacks its content. */
  | { kind: 'unavailable' };

interface ReadOptions {
  maxBytes: number;
  signal?: AbortSignal | undefined;
}

export function sha256Of(content: Uint8Array | string): string {
  return hash('sha256', content);
}

function isAbsent(error: unknown): boolean {
  return hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG');
}

export function inodeOf({ dev, ino }: { dev: bigint; ino: bigint }): string {
  return `${dev}:${ino}`;
}

async function readFromDisk({ root }: Repository, path: string, maxBytes: number): Promise<FileBytes> {
  const folder = await realpath(dirname(join(root, path)));
  const location = join(folder, basename(path));
  if (withinRoot(root, location) === null) throw outsideRefusal(path);
  // Like Git, treat a file behind a linked folder as missing.
  if (!isSameName(location, join(root, path))) return { kind: 'missing' };
  const named = await lstat(location, { bigint: true });
  if (named.isSymbolicLink()) return { kind: 'bytes', bytes: readLinkTarget(location), isLink: true };
  if (!named.isFile()) return { kind: 'missing' };

  const handle = await open(location, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const [opened, folderNow] = await Promise.all([handle.stat({ bigint: true }), realpath(folder)]);
    if (inodeOf(opened) !== inodeOf(named) || folderNow !== folder) {
      throw new Refusal('stale', msg`${path} was replaced while it was being opened.`, msg`Try again.`);
    }
    if (opened.size > maxBytes) return { kind: 'too_large', size: Number(opened.size) };
    const bytes = await handle.readFile();
    return { kind: 'bytes', bytes, ...(opened.nlink > 1 ? { sharedInode: inodeOf(opened) } : {}) };
  } finally {
    await handle.close();
  }
}

/** The bytes of blobs, by id, within a limit for each. */
export async function readBlobs(repository: Repository, ids: readonly string[], options: ReadOptions) {
  return readSizedBlobs(repository, ids, await readObjectSizes(repository, ids, options.signal), options);
}

/** As `readBlobs`, for a caller that has the sizes already. */
export async function readSizedBlobs(
  repository: Repository,
  ids: readonly string[],
  sizes: ReadonlyMap<string, number>,
  { maxBytes, signal }: ReadOptions,
): Promise<(id: string) => FileBytes> {
  const fitting = [...new Set(ids)].filter((id) => (sizes.get(id) ?? Infinity) <= maxBytes);
  const blobs = await readObjects(repository, fitting, signal);
  return (id) => {
    const [bytes, size] = [blobs.get(id), sizes.get(id)];
    if (bytes) return { kind: 'bytes', bytes };
    return size === undefined ? { kind: 'unavailable' } : { kind: 'too_large', size };
  };
}

/**
 * A file's bytes, with no sharing or secret policy: for the person's own views. A link gives the path
 * that it holds, as in Git. A path that leaves the root is refused.
 */
export async function readFileBytes(
  repository: Repository,
  source: FileSource,
  options: ReadOptions,
): Promise<FileBytes> {
  const { rev, stage } = source;
  const path = projectPath(source.path);
  if (path === '') return { kind: 'missing' };
  if (rev === undefined && stage === undefined) {
    return readFromDisk(repository, path, options.maxBytes).catch((error) => {
      if (isAbsent(error)) return { kind: 'missing' };
      throw error;
    });
  }
  const lookup = { paths: [path], signal: options.signal };
  const entries = rev
    ? await listTree(repository, rev, lookup)
    : (await listIndex(repository, lookup)).filter((entry) => entry.stage === stage);
  const entry = entries.find((candidate) => candidate.path === path);
  if (entry?.type !== 'file' && entry?.type !== 'symlink') return { kind: 'missing' };
  return (await readBlobs(repository, [entry.id], options))(entry.id);
}
