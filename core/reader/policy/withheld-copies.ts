import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { listStagedDeletions } from '../../git/commands/deletions';
import { findMergeBase } from '../../git/commands/merge-base';
import { findHeadCached } from '../../git/commands/rev-parse';
import { listIgnoredFiles, listWorkingFiles } from '../../git/commands/working-files';
import { cacheUntilChanged } from '../../git/files/cache-until-changed';
import { blobId } from '../../git/formats/object-id';
import type { Repository } from '../../git/repository';
import { parentFolder } from '../../schemas/paths';
import { hasCode } from '../../schemas/refusal';
import { type FileBytes, type FileSource, inodeOf, readFileBytes } from '../file-bytes';
import { hasPublicName, isChangedCopy } from './secret-files';
import { readTracked } from './tracked';
import { type NameCheck, nameCheck, type WithheldReason } from './withheld-by-name';
import { findRenames, followRenames } from './withheld-renames';

/** Files shorter than this are often equal by chance. */
const shortestCopy = 16;
const largestComparedFile = 256 * 1024;

// This reads the whole index, so it is cached.
const stagedDeletions = cacheUntilChanged(([repository, head]: [Repository, string], watch) => {
  watch(join(repository.gitDir, 'index'));
  return listStagedDeletions(repository, head);
});

/**
 * Finds the later names of withheld files, in the index and in the history of `HEAD` and the given commits, and
 * their blobs.
 */
async function loadWithheldHistory(
  repository: Repository,
  deny: readonly string[],
  given: readonly string[],
) {
  const byName = nameCheck(repository, deny);
  const head = await findHeadCached(repository);
  const tips = [...new Set(head ? [head, ...given] : given)];
  const [committed, staged, { withheld }] = await Promise.all([
    findRenames(repository, deny, tips),
    head ? stagedDeletions([repository, head]) : undefined,
    readTracked([repository, deny]),
  ]);
  const { renames, secretBlobs } = await followRenames(repository, byName, committed, staged ? [staged] : []);
  const byNewName = Map.groupBy(renames, ({ path }) => path);
  const blobs = new Map<string, { reason: WithheldReason | undefined; path?: string }>([
    ...secretBlobs.map((id) => [id, { reason: 'secret' }] as const),
    ...withheld.map(({ id, path }) => [id, { reason: byName(path), path }] as const),
  ]);

  /** Renames are recorded for other branches too, where the same name may belong to another file. */
  async function isInHistory(commit: string): Promise<boolean> {
    for (const tip of tips) {
      const base = await findMergeBase(repository, commit, tip).catch((error) => {
        // Git has cleared a commit that nothing reaches.
        if (!hasCode(error, 'git_failed')) throw error;
      });
      if (base === commit) return true;
    }
    return false;
  }
  const checked = new Map<string, Promise<boolean>>();
  async function findByOldName(path: string): Promise<WithheldReason | undefined> {
    for (const { commit, reason } of byNewName.get(path) ?? []) {
      if (commit && !checked.has(commit)) checked.set(commit, isInHistory(commit));
      if (!commit || (await checked.get(commit))) return reason;
    }
    return undefined;
  }
  return { findByOldName, blobs, newNames: new Set(byNewName.keys()) };
}

/** Every call lists several folders, and waiting for a thread would take longer than listing them. */
function entriesOf(location: string): Dirent[] {
  try {
    return readdirSync(location, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Reads the withheld files in a folder, tracked or not. */
async function readWithheldInFolder(repository: Repository, byName: NameCheck, folder: string) {
  const entries = entriesOf(join(repository.root, folder));
  const found: { bytes: Buffer; reason: WithheldReason }[] = [];
  for (const entry of entries) {
    const path = posix.join(folder, entry.name);
    const reason = entry.isFile() && byName(path);
    const file =
      reason &&
      (await readFileBytes(repository, { path }, { maxBytes: largestComparedFile }).catch(() => null));
    if (reason && file && file.kind === 'bytes') found.push({ bytes: file.bytes, reason });
  }
  return found;
}

/** The withheld files on disk by inode, which a hard link shares. */
async function findInodes(repository: Repository, byName: NameCheck, signal?: AbortSignal) {
  const listings = await Promise.all([
    listWorkingFiles(repository, { signal }),
    listIgnoredFiles(repository, { signal }),
  ]);
  const inodes = new Map<string, WithheldReason>();
  const note = async (location: string, reason: WithheldReason) => {
    const found = await stat(location, { bigint: true }).catch(() => null);
    if (found) inodes.set(inodeOf(found), reason);
  };
  await note(join(repository.commonDir, 'config'), 'secret');
  for (const path of listings.flat()) {
    const reason = byName(path);
    if (reason) await note(join(repository.root, path), reason);
  }
  return inodes;
}

/** Rejects as soon as the call is cancelled. The work itself goes on, for the next call to use. */
function unlessCancelled<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const cancel = () => reject(signal?.reason);
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', cancel));
  return promise;
}

/** Tells whether a file is a renamed, copied or hard-linked withheld file. Git is not run until it is first used. */
export function withheldCopyFinder(
  repository: Repository,
  deny: readonly string[],
  tips: readonly string[],
  signal?: AbortSignal,
) {
  const byName = nameCheck(repository, deny);
  const withheldByFolder = new Map<string, ReturnType<typeof readWithheldInFolder>>();
  let history: ReturnType<typeof loadWithheldHistory> | undefined;
  let inodes: ReturnType<typeof findInodes> | undefined;
  const loadHistory = () => {
    history ??= unlessCancelled(loadWithheldHistory(repository, deny, tips), signal);
    return history;
  };

  /** Recognises a copy, or a file that was moved without Git. */
  async function findByContent({ path }: FileSource, bytes: Buffer): Promise<WithheldReason | undefined> {
    if (bytes.length === 0 || hasPublicName(path)) return undefined;
    const { blobs } = await loadHistory();
    const idOf = (content: Buffer) => blobs.get(blobId(repository, content));
    const withLineFeeds = () => Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
    const same =
      blobs.size > 0
        ? (idOf(bytes) ?? (bytes.includes('\r\n') ? idOf(withLineFeeds()) : undefined))
        : undefined;
    if (bytes.length < shortestCopy)
      return same?.path && !existsSync(join(repository.root, same.path)) ? same.reason : undefined;
    if (same) return same.reason;
    for (const folder of new Set(['', parentFolder(path)])) {
      if (!withheldByFolder.has(folder))
        withheldByFolder.set(folder, readWithheldInFolder(repository, byName, folder));
      const original = (await withheldByFolder.get(folder))?.find(
        (file) => file.bytes.equals(bytes) || isChangedCopy(bytes, file.bytes),
      );
      if (original) return original.reason;
    }
    return undefined;
  }

  return {
    loadHistory,
    async whyCopyIsWithheld(
      source: FileSource,
      { bytes, sharedInode }: Extract<FileBytes, { kind: 'bytes' }>,
    ) {
      const renamed = await (await loadHistory()).findByOldName(source.path);
      if (renamed || !sharedInode) return renamed ?? findByContent(source, bytes);
      inodes ??= findInodes(repository, byName, signal);
      return (await inodes).get(sharedInode) ?? findByContent(source, bytes);
    },
  };
}
