import { statSync } from 'node:fs';
import { join } from 'node:path';
import { buildTrees, type TreeEdit } from '../../git/commands/build-trees';
import { findIgnored } from '../../git/commands/check-ignore';
import { isSubmodule } from '../../git/commands/diff-tree';
import { resolvedEntry } from '../../git/commands/index-state';
import { withScratchFolder } from '../../git/files/scratch';
import { ScratchCommits } from '../../git/merging/scratch-commits';
import type { Repository } from '../../git/repository';
import { foldersOf } from '../../schemas/paths';
import { Disk } from '../disk';
import type { Entry } from '../entries';
import { lostCommits } from '../entries';
import { type Objects, unpackMissing } from '../packs';
import { type Files, rawFiles } from '../stored-state';
import { writeCopies } from '../write-files';
import { latestName, readRecordedState } from './chain';
import { expandVersions } from './older-versions';
import { findRecord } from './read';
import type { RecordedState } from './state';

/** Gives Git back the objects of a record that it has pruned. Refuses if they are lost. */
export async function requireObjects(repository: Repository, entry: Entry, objects: Objects): Promise<void> {
  if (await unpackMissing(repository, [entry.id, latestName(entry.worktreeKey)], objects)) return;
  throw lostCommits(entry);
}

/** Returns the tree that `base` becomes with these files, as `git add` would stage them. They must not be compressed. */
export function treeWithFiles(
  repository: Repository,
  base: string | null,
  files: Files,
  signal?: AbortSignal,
) {
  return withScratchFolder(async (root) => {
    await writeCopies(repository, root, files);
    const others = [...files].filter(([, file]) => !('id' in file));
    const edit: TreeEdit = {
      entries: new Map(others.map(([path, file]) => [path, 'entry' in file ? file.entry : null])),
      files: { root, paths: rawFiles(files).map(([path]) => path) },
    };
    const [tree = ''] = await buildTrees(repository, base, [edit], signal);
    return tree;
  });
}

/**
 * Returns a test of whether a record's file has to stay out of Git's objects, where a tool or another user could read
 * it: one that was ignored or is so now, or an untracked one that is more private than the objects are.
 */
export async function createPrivateTest(
  repository: Repository,
  { files, status }: RecordedState,
  signal?: AbortSignal,
) {
  const disk = new Disk(repository.root);
  // Git refuses to answer for a path that now leads through a link.
  const untracked = [...status.keys()].filter(
    (path) => status.get(path) === 'untracked' && !foldersOf(path).some((folder) => disk.file(folder)),
  );
  const ignored = new Set(
    untracked.length > 0 ? await findIgnored(repository, untracked, { signal, areUntracked: true }) : [],
  );
  const areObjectsShared = (statSync(join(repository.commonDir, 'objects')).mode & 0o044) !== 0;
  return (path: string) => {
    const file = files.get(path);
    const isOwnersAlone = areObjectsShared && file?.kind === 'file' && (file.mode & 0o044) === 0;
    return (
      status.get(path) === 'ignored' ||
      ignored.has(path) ||
      (status.get(path) === 'untracked' && isOwnersAlone)
    );
  };
}

/**
 * Makes a record readable as one side of a diff: a commit on its HEAD, with its changed and untracked files. No ref
 * leads to it, so Git neither shows nor pushes it. Ignored and private files are left out, and the policy withholds
 * the others by their paths, as in any commit. With `only`, it has just those changes.
 */
export async function recordAsCommit(
  repository: Repository,
  id: string,
  { only, signal }: { only?: readonly string[] | undefined; signal?: AbortSignal | undefined } = {},
): Promise<{ commit: string; head: string | null }> {
  const entry = findRecord(repository, id);
  const recorded = readRecordedState(repository, entry);
  const { head, files: all, staged } = recorded;
  const isPrivate = await createPrivateTest(repository, recorded, signal);
  const isWanted = (path: string) => only?.includes(path) ?? true;
  const files: Files = new Map([...all].filter(([path]) => !isPrivate(path) && isWanted(path)));
  for (const [path, { stages }] of staged) {
    const pointer = resolvedEntry(stages);
    if (pointer && isSubmodule(pointer) && isWanted(path))
      files.set(path, { kind: 'checkout', entry: pointer });
  }
  const parents = head.commit ? [head.commit] : [];
  await requireObjects(repository, entry, { commits: parents, blobs: [] });
  await expandVersions(
    repository,
    entry.id,
    rawFiles(files).map(([, file]) => file),
  );
  const signature = `GitManager <record> ${Math.floor(Date.parse(entry.createdAt) / 1000)} +0000`;
  const scratchCommits = new ScratchCommits(repository);
  const commit = scratchCommits.add({
    tree: await treeWithFiles(repository, head.commit, files, signal),
    parents,
    committer: signature,
    author: signature,
    message: `Record ${entry.id}`,
  });
  await scratchCommits.write(signal);
  return { commit, head: head.commit };
}
