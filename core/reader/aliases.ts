import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { listRecentDeletions } from '../git/deletions';
import { listChangedFiles } from '../git/diff';
import { listIndex } from '../git/entries';
import type { Repository } from '../git/repository';
import { listIgnoredFiles, listWorkingFiles } from '../git/working-files';
import type { ChangedFile } from '../schemas/git';
import { inodeOf } from './file-bytes';
import { hasPublicName } from './secrets';

/** Why a file is kept from tools. */
export type Withholding = 'secret' | 'denied';
export type NameRule = (path: string) => Withholding | undefined;

/** Reading all history at each call would take seconds. */
const commitsSearchedForRenames = 200;

/** The names that withheld files were given, in the index or in the latest commits of `HEAD` and `tips`. */
export async function findRenamed(
  repository: Repository,
  byName: NameRule,
  tips: readonly string[],
  signal?: AbortSignal,
): Promise<Map<string, Withholding>> {
  const renamed = new Map<string, Withholding>();
  const reasonFor = (path: string) => byName(path) ?? renamed.get(path);
  const follow = (files: readonly ChangedFile[]) => {
    for (const { path, oldPath } of files) {
      const reason = path !== oldPath && !hasPublicName(path) && reasonFor(oldPath);
      if (reason) renamed.set(path, reason);
    }
  };
  const [deletions, staged] = await Promise.all([
    listRecentDeletions(repository, tips, commitsSearchedForRenames, signal),
    listChangedFiles(repository, { kind: 'staged' }, { signal }),
  ]);
  for (const { commit, parent, paths } of deletions) {
    if (!paths.some(reasonFor)) continue;
    follow(await listChangedFiles(repository, { kind: 'commits', from: parent, to: commit }, { signal }));
  }
  follow(staged);
  return renamed;
}

function blobId({ emptyTree }: Repository, bytes: Buffer): string {
  const hash = createHash(emptyTree.length === 64 ? 'sha256' : 'sha1');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

/** Knows by its bytes a withheld, tracked file that was moved behind Git's back. */
export async function findMoved(repository: Repository, byName: NameRule, signal?: AbortSignal) {
  const gone = new Map<string, Withholding>();
  for (const { path, id } of await listIndex(repository, { signal })) {
    const reason = byName(path);
    if (reason && !existsSync(join(repository.root, path))) gone.set(id, reason);
  }
  return (bytes: Buffer): Withholding | undefined => {
    if (gone.size === 0 || bytes.length === 0) return undefined;
    const withLineFeeds = Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
    return gone.get(blobId(repository, bytes)) ?? gone.get(blobId(repository, withLineFeeds));
  };
}

/** The withheld files on disk by inode, which a hard link shares. */
export async function findInodes(repository: Repository, byName: NameRule, signal?: AbortSignal) {
  const listings = await Promise.all([
    listWorkingFiles(repository, { signal }),
    listIgnoredFiles(repository, { signal }),
  ]);
  const inodes = new Map<string, Withholding>();
  const note = async (location: string, reason: Withholding) => {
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
