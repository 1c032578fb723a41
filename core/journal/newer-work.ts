/*
 * Someone may save a file while its earlier content is set aside, or after a crash. These functions keep both
 * versions.
 */

import { lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readObjectSizes } from '../git/commands/cat-file';
import { entryId, readTreeEntries, type TreeEntry } from '../git/commands/diff-tree';
import { asStages, isConflicted, resolvedEntry } from '../git/commands/index-state';
import { readLinkTarget } from '../git/files/link-target';
import { withScratchFolder } from '../git/files/scratch';
import { mergeWithMarkers } from '../git/merging/merge-file';
import type { Repository } from '../git/repository';
import { readText } from '../git/run';
import { findContent, megabyte } from './content';
import { Disk, gitModeOf } from './disk';
import { readFile, readFiles } from './read-files';
import { changedPaths, type RepositoryState } from './repository-state';
import { checkoutOf } from './restore';
import { type FileState, type PartialState, rawFiles } from './stored-state';
import { keepAsFile, type Transaction } from './transaction';
import { writeFileAt } from './write-files';

const largestMerged = 64 * megabyte;
/** A write that is cut short by a kill or a full disk ends at a multiple of this size. */
const blockBytes = 512;
const labels = { ours: 'saved meanwhile', base: 'before', theirs: 'uncommitted work' };

/** Returns those of the paths at which there is a changed or untracked file. */
export async function findUncommittedFiles(
  repository: Repository,
  state: RepositoryState,
  paths: Iterable<string>,
): Promise<string[]> {
  const [disk, changed] = [new Disk(repository.root), new Set(changedPaths(state))];
  const present = [...paths].filter((path) =>
    changed.has(path) ? disk.file(path) : disk.spelling(path) === path,
  );
  const tracked = await readTreeEntries(
    repository,
    state.head.commit,
    present.filter((path) => !changed.has(path)),
  );
  return present.filter((path) => !tracked.has(path));
}

/** Lists the set-aside files that someone has written to, apart from what hooks left at the last pause. */
export async function findEditedSetAsideFiles({ repository, snapshot }: Transaction, state: RepositoryState) {
  const paths = await findUncommittedFiles(repository, state, snapshot.setAside?.notWritten ?? []);
  const files = rawFiles(await readFiles(repository, state, paths));
  return files.filter(
    ([path, { id }]) => id !== snapshot.leftByHooks?.[path] && id !== snapshot.checkedOut?.[path],
  );
}

/** Before a pause, records what hooks wrote to set-aside files, so that it is not later taken for a person's edit. */
export async function noteFilesLeftByHooks(transaction: Transaction, state: RepositoryState): Promise<void> {
  const { snapshot, live } = transaction;
  if (!live?.hooksMayRun) return;
  for (const [path, { id }] of await findEditedSetAsideFiles(transaction, state)) {
    if (!snapshot.editedByOthers.includes(path))
      snapshot.leftByHooks = { ...snapshot.leftByHooks, [path]: id };
  }
}

/** Returns the id that Git gives a file's content at this path, after its filters. */
function blobOf(repository: Repository, path: string, file: string, flags: string[] = []): Promise<string> {
  const isLink = lstatSync(file).isSymbolicLink();
  const source = isLink ? ['--no-filters', '--stdin'] : [`--path=${path}`, '--', file];
  return readText(repository, ['hash-object', ...flags, ...source], {
    config: { 'core.safecrlf': 'false' },
    ...(isLink && { input: readLinkTarget(file) }),
  });
}

/**
 * Returns those of the blobs that Git may have written to the working tree. `git merge` stores the working files
 * before it starts, a person's save included, so there a blob counts only if the merge's result has it.
 */
async function findBlobsOfRun({ repository, snapshot, live }: Transaction, ids: ReadonlyMap<string, string>) {
  const { commands, refs, head = snapshot.head } = snapshot.declared;
  if (!live || live.wasCutShort || !commands.includes('merge'))
    return new Set((await readObjectSizes(repository, [...ids.values()])).keys());
  const result = await readTreeEntries(repository, refs.get(head.ref ?? '') ?? head.commit, [...ids.keys()]);
  return new Set(result.values().map(entryId));
}

/** Returns the uncommitted files whose content neither Git nor the store has, so that someone else wrote them. */
export async function findWrittenByOthers(
  transaction: Transaction,
  state: RepositoryState,
  uncommitted: readonly string[],
): Promise<string[]> {
  const { repository, live } = transaction;
  const [disk, unstaged] = [new Disk(repository.root), new Set(state.unstaged)];
  const mayBeCutShort = (size: number) => (live?.wasCutShort ?? true) && size % blockBytes === 0;
  const ids = new Map<string, string>();
  for (const path of uncommitted) {
    const stages = state.staged.get(path)?.stages ?? [];
    if (isConflicted(stages) || (stages.length > 0 && !unstaged.has(path))) continue;
    const file = await readFile(repository, disk, path);
    if ('id' in file && !mayBeCutShort(file.size) && !(await findContent(repository, file)))
      ids.set(path, file.id);
  }
  const inGit = await findBlobsOfRun(transaction, ids);
  const unknown: string[] = [];
  for (const [path, id] of ids) {
    if (inGit.has(id)) continue;
    const filtered = await blobOf(repository, path, join(repository.root, path));
    if (filtered === id || !(await findBlobsOfRun(transaction, new Map([[path, filtered]]))).has(filtered))
      unknown.push(path);
  }
  return unknown;
}

/** Stores a file as a blob, and returns its index entry at this stage of a conflict. */
async function stageOf(repository: Repository, path: string, file: string, stage: number): Promise<string> {
  return `${gitModeOf(lstatSync(file))} ${await blobOf(repository, path, file, ['-w'])} ${stage}`;
}

/**
 * Merges a file's earlier version with the one on disk, and puts the result in `target`. Returns whether they
 * conflict.
 */
function mergeOne(
  transaction: Transaction,
  target: PartialState,
  path: string,
  earlier: FileState,
  base: TreeEntry | null,
) {
  const { repository } = transaction;
  return withScratchFolder(async (scratch) => {
    const files = {
      ours: join(repository.root, path),
      base: join(scratch, 'base'),
      theirs: join(scratch, 'theirs'),
    };
    await writeFileAt(repository, path, earlier, files.theirs);
    if (checkoutOf(base).kind === 'absent') writeFileSync(files.base, '');
    else await writeFileAt(repository, path, checkoutOf(base), files.base);
    const isText = Object.values(files)
      .map((file) => lstatSync(file))
      .every((stats) => stats.isFile() && stats.size <= largestMerged);
    const merged = isText ? await mergeWithMarkers(repository, files, labels) : null;
    const stages = merged?.isClean
      ? []
      : [await stageOf(repository, path, files.ours, 2), await stageOf(repository, path, files.theirs, 3)];
    const [ours, theirs] = stages.map((stage) => stage.slice(0, -2));

    if (merged && !merged.bytes.equals(readFileSync(files.ours))) {
      const { mode } = lstatSync('mode' in earlier && earlier.mode ? files.theirs : files.ours);
      target.files.set(path, await keepAsFile(transaction, merged.bytes, mode & 0o777));
    } else target.files.delete(path);
    if (ours === theirs || theirs === base) return false;
    target.index.set(path, [...(base ? [`${base} 1`] : []), ...stages]);
    target.flags.set(path, null);
    return true;
  });
}

/**
 * Changes `target` so that restoring it keeps the newer edits in these files too. An edit in `onHead` was made on
 * top of HEAD's version, and one in `onIndex` on top of the staged one. Returns the paths that conflict.
 */
export async function mergeNewerEdits(
  transaction: Transaction,
  target: PartialState,
  state: RepositoryState,
  { onHead, onIndex }: Record<'onHead' | 'onIndex', readonly string[]>,
): Promise<string[]> {
  const paths = [...onHead, ...onIndex];
  const committed = await readTreeEntries(transaction.repository, state.head.commit, paths);
  const conflicts: string[] = [];
  for (const path of paths) {
    const [earlier, stages] = [target.files.get(path), state.staged.get(path)?.stages];
    const base = stages && onIndex.includes(path) ? resolvedEntry(stages) : (committed.get(path) ?? null);
    const stagesNothing = target.index.get(path)?.join() === asStages(committed.get(path)).join();
    if (stages && stagesNothing && onHead.includes(path)) target.index.delete(path);
    if (!earlier || earlier.kind === 'absent' || earlier.kind === 'too-large') target.files.delete(path);
    else if (await mergeOne(transaction, target, path, earlier, base)) conflicts.push(path);
  }
  return conflicts;
}
