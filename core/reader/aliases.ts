import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type Deletions, listRecentDeletions, listStagedDeletions } from '../git/deletions';
import { listChangedFiles } from '../git/diff';
import { listIndex } from '../git/entries';
import { blobId } from '../git/object-id';
import type { Repository } from '../git/repository';
import { findCommit } from '../git/rev-parse';
import { untilChanged } from '../git/until-changed';
import { listIgnoredFiles, listTrackedFiles, listWorkingFiles } from '../git/working-files';
import { type FileBytes, type FileSource, inodeOf } from './file-bytes';
import { type NameRule, nameRule, type Withholding } from './name-rule';
import { hasPublicName } from './secrets';

/** Reading all history at each call would take seconds. */
const commitsSearchedForRenames = 200;

/** A commit never changes, and one conversation asks about the same few many times. */
const knownDeletions = new Map<string, Deletions[]>();
const keptTips = 16;

async function deletionsUpTo(
  repository: Repository,
  tip: string,
  signal?: AbortSignal,
): Promise<Deletions[]> {
  const key = `${repository.id} ${tip}`;
  const deletions =
    knownDeletions.get(key) ??
    (await listRecentDeletions(repository, tip, commitsSearchedForRenames, signal));
  if (knownDeletions.size >= keptTips) knownDeletions.clear();
  knownDeletions.set(key, deletions);
  return deletions;
}

// These two go through the whole index, which every read of a file would otherwise wait for.
const stagedDeletions = untilChanged(([repository, head]: [Repository, string], watch) => {
  watch(join(repository.gitDir, 'index'));
  return listStagedDeletions(repository, head);
});

const listWithheldTracked = untilChanged(
  async ([repository, deny]: [Repository, readonly string[]], watch) => {
    watch(join(repository.gitDir, 'index'));
    return (await listTrackedFiles(repository, {})).filter(nameRule(repository, deny));
  },
);

/** The names that withheld files were given, in the index or in the latest commits of `HEAD` and `tips`. */
async function findRenamed(
  repository: Repository,
  byName: NameRule,
  tips: readonly string[],
  signal?: AbortSignal,
) {
  const head = await findCommit(repository, 'HEAD', signal);
  const changes = await Promise.all([
    ...Array.from(new Set(head ? [...tips, head] : tips), (tip) => deletionsUpTo(repository, tip, signal)),
    head ? stagedDeletions([repository, head]) : [],
  ]);
  const renamed = new Map<string, Withholding>();
  const reasonFor = (path: string) => byName(path) ?? renamed.get(path);
  // Finding renames reads content, so it is done only for the rare change that took a withheld name away.
  for (const { comparison, paths } of changes.flat()) {
    if (!paths.some(reasonFor)) continue;
    for (const { path, oldPath } of await listChangedFiles(repository, comparison, { signal })) {
      const reason = path !== oldPath && !hasPublicName(path) && reasonFor(oldPath);
      if (reason) renamed.set(path, reason);
    }
  }
  return renamed;
}

/** Knows by its bytes a withheld, tracked file that was moved behind Git's back. */
async function findMoved(repository: Repository, deny: readonly string[], signal?: AbortSignal) {
  const byName = nameRule(repository, deny);
  const withheld = await listWithheldTracked([repository, deny]);
  const absent = new Set(withheld.filter((path) => !existsSync(join(repository.root, path))));
  const entries = absent.size > 0 ? await listIndex(repository, { signal }) : [];
  const gone = new Map(
    entries.filter(({ path }) => absent.has(path)).map(({ id, path }) => [id, byName(path)]),
  );
  return (bytes: Buffer): Withholding | undefined => {
    if (gone.size === 0 || bytes.length === 0) return undefined;
    const withLineFeeds = Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
    return gone.get(blobId(repository, bytes)) ?? gone.get(blobId(repository, withLineFeeds));
  };
}

/** The withheld files on disk by inode, which a hard link shares. */
async function findInodes(repository: Repository, byName: NameRule, signal?: AbortSignal) {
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

/** Tells whether a file is a withheld one under another name. It asks Git nothing until it is first used. */
export function aliasFinder(
  repository: Repository,
  deny: readonly string[],
  tips: readonly string[],
  signal?: AbortSignal,
) {
  const byName = nameRule(repository, deny);
  let renamed: ReturnType<typeof findRenamed> | undefined;
  let moved: ReturnType<typeof findMoved> | undefined;
  let inodes: ReturnType<typeof findInodes> | undefined;
  return async (
    { path, rev, stage }: FileSource,
    { bytes, sharedInode }: Extract<FileBytes, { kind: 'bytes' }>,
  ) => {
    const mayBeMoved = rev === undefined && stage === undefined && !hasPublicName(path);
    renamed ??= findRenamed(repository, byName, tips, signal);
    if (mayBeMoved) moved ??= findMoved(repository, deny, signal);
    if (sharedInode) inodes ??= findInodes(repository, byName, signal);
    const [byOldName, byBytes, byInode] = await Promise.all([renamed, moved, inodes]);
    return (
      byOldName.get(path) ?? byInode?.get(sharedInode ?? '') ?? (mayBeMoved ? byBytes?.(bytes) : undefined)
    );
  };
}
