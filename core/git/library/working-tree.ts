import type { BigIntStats } from 'node:fs';
import { lstat, readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { submoduleMode } from '../../schemas/git';
import { readLinkTarget } from '../files/link-target';
import { blobId } from '../formats/object-id';
import type { Repository } from '../repository';
import { readConfig, readFlag } from './config';
import type { IndexEntry } from './index-file';
import { findCheckoutAt } from './locate';
import { readBlobBytes, type Version } from './trees';

const linkMode = '120000';
const billion = 1_000_000_000n;
const checkedAtOnce = 200;

function withLineFeeds(bytes: Buffer): Buffer {
  return bytes.includes(0) ? bytes : Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
}

/** A working file's bytes, or the path that a link holds. */
export async function readBytesOnDisk({ root }: Repository, path: string): Promise<Buffer> {
  const location = join(root, path);
  const found = await lstat(location);
  if (found.isSymbolicLink()) return readLinkTarget(location);
  return found.isFile() ? readFile(location) : Buffer.alloc(0);
}

/**
 * A working file as Git would store it. If its size in the index differs from its blob's, Git converts its
 * line ends.
 */
export async function readBytesAsStored(
  repository: Repository,
  path: string,
  entry?: IndexEntry,
): Promise<Buffer> {
  const bytes = await readBytesOnDisk(repository, path);
  if (!entry || !bytes.includes('\r\n')) return bytes;
  const stored = await readBlobBytes(repository, entry.id);
  return entry.size !== stored.length && !stored.includes('\r') ? withLineFeeds(bytes) : bytes;
}

/** The repository that is checked out at a submodule's path, if any. */
export async function findSubmodule(repository: Repository, path: string): Promise<Repository | null> {
  const folders = await findCheckoutAt(join(repository.root, path));
  return folders && { ...repository, ...folders, id: `${repository.id}/${path}` };
}

function hasSameTimes(entry: IndexEntry, { mtimeNs, ctimeNs }: BigIntStats): boolean {
  return (
    Number(mtimeNs / billion) === entry.mtimeSeconds &&
    Number(mtimeNs % billion) === entry.mtimeNanoseconds &&
    Number(ctimeNs / billion) === entry.ctimeSeconds
  );
}

/** The version on disk of each index entry, by path. A changed file has no id, and a deleted one is left out. */
export async function listVersionsOnDisk(
  repository: Repository,
  entries: readonly IndexEntry[],
  hasSubmoduleChanged: (submodule: Repository, recorded: string) => Promise<boolean>,
  signal?: AbortSignal,
) {
  const { root, gitDir } = repository;
  const config = await readConfig(repository);
  const [hasModes, hasLinks] = ['core.filemode', 'core.symlinks'].map((key) => readFlag(config, key, true));
  const indexedAt = (await stat(join(gitDir, 'index'), { bigint: true }).catch(() => null))?.mtimeNs ?? 0n;
  const realFolders = new Map<string, Promise<string | null>>();

  async function find(path: string): Promise<BigIntStats | null> {
    const folder = dirname(join(root, path));
    if (!realFolders.has(folder))
      realFolders.set(
        folder,
        realpath(folder).catch(() => null),
      );
    const isBeyondLink = (await realFolders.get(folder))?.toLowerCase() !== folder.toLowerCase();
    return isBeyondLink ? null : lstat(join(root, path), { bigint: true }).catch(() => null);
  }

  function modeOf(entry: IndexEntry, found: BigIntStats): string {
    if (found.isSymbolicLink()) return linkMode;
    const isKept = entry.mode === linkMode ? !hasLinks : !hasModes && entry.mode !== submoduleMode;
    return isKept ? entry.mode : found.mode & 0o100n ? '100755' : '100644';
  }

  async function isUnchanged(entry: IndexEntry, found: BigIntStats): Promise<boolean> {
    if (entry.size !== 0 && entry.size !== Number(BigInt.asUintN(32, found.size))) return false;
    // A file written in the same moment as the index may have changed since.
    if (entry.size === Number(found.size) && hasSameTimes(entry, found) && found.mtimeNs < indexedAt)
      return true;
    const bytes = await readBytesOnDisk(repository, entry.path);
    return blobId(repository, bytes) === entry.id || blobId(repository, withLineFeeds(bytes)) === entry.id;
  }

  async function check(entry: IndexEntry): Promise<Version | null> {
    const { path, id, flags } = entry;
    if (flags.skipWorktree || flags.assumeValid) return entry;
    const found = await find(path);
    if (found?.isDirectory() && entry.mode === submoduleMode) {
      const submodule = await findSubmodule(repository, path);
      return submodule && (await hasSubmoduleChanged(submodule, id))
        ? { mode: submoduleMode, id: null }
        : entry;
    }
    if (!found || found.isDirectory()) return null;
    const mode = modeOf(entry, found);
    const isPlain = mode === entry.mode && flags.stage === 0 && !flags.intentToAdd;
    return isPlain && (await isUnchanged(entry, found).catch(() => false)) ? entry : { mode, id: null };
  }

  const versions = new Map<string, Version>();
  for (let start = 0; start < entries.length; start += checkedAtOnce) {
    signal?.throwIfAborted();
    const checks = entries.slice(start, start + checkedAtOnce).map(async (entry) => {
      const version = await check(entry);
      if (version) versions.set(entry.path, version);
    });
    await Promise.all(checks);
  }
  return versions;
}
