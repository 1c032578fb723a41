import { join } from 'node:path';
import { diffTrees, isSubmodule, readTreeEntries } from '../git/commands/diff-tree';
import { resolvedEntry } from '../git/commands/index-state';
import { collidesWith } from '../git/files/work-paths';
import { freeBytes, largeFileBytes } from '../journal/content';
import { blobIdOf, Disk, withoutBlocking } from '../journal/disk';
import { mergeWork } from '../journal/merge-work';
import { changedPaths, type RepositoryContext } from '../journal/repository-state';
import type { Scope } from '../journal/transaction';
import type { Preview } from '../schemas/plan';
import { commandNames, type Rehearsal } from './rehearsal';

/** What a plan does to uncommitted work, and the scope that its transaction needs in order to save that work. */
export interface WorkAtRisk
  extends Pick<Preview, 'filesAtRisk' | 'filesTooLarge' | 'carriedFiles' | 'carryConflicts'> {
  scope: Scope;
  /** A fingerprint of each uncommitted file that the plan affects. */
  dependsOn: unknown[];
}

async function fingerprintFiles(
  { repository, state, signal }: RepositoryContext,
  disk: Disk,
  paths: Iterable<string>,
) {
  const limit = largeFileBytes(repository);
  const prints: unknown[] = [];
  for await (const path of withoutBlocking([...new Set(paths)].sort(), signal)) {
    const stats = disk.file(path);
    const content =
      stats &&
      (stats.size > limit ? stats.mtimeMs : await blobIdOf(repository, join(disk.root, path), stats));
    prints.push([path, state.staged.get(path)?.stages, stats?.mode, content]);
  }
  return prints;
}

/**
 * Predicts which set-aside work conflicts when it is given back, and which untracked files stay overwritten. If the
 * operation itself conflicts, its result is not known, so any file in the way may stay overwritten.
 */
async function predictGivingBack(
  context: RepositoryContext,
  rehearsal: Rehearsal,
  { work, untracked }: Record<'work' | 'untracked', string[]>,
) {
  const { repository, state, signal } = context;
  if (rehearsal.simulated?.conflict || work.length + untracked.length === 0) {
    return { overwritten: untracked, conflicts: [] };
  }
  const [from, to] = [state.head.commit, rehearsal.head ?? state.head];
  const changed = (await diffTrees(repository, from, to.commit, { signal })).map(({ path }) => path);
  const overlaps = collidesWith(changed);
  const paths = work.filter(overlaps);
  const onDisk = new Set(state.unstaged);
  const unstaged = { root: repository.root, paths: paths.filter((path) => onDisk.has(path)) };
  const overlap = { from, to, changed, paths, staged: state.staged, unstaged };
  const conflicts = paths.length > 0 ? (await mergeWork(repository, overlap, signal)).conflicts : [];
  return { overwritten: untracked.filter(overlaps), conflicts };
}

/**
 * Lists the files that have to be copied, largest first, if the disk has no room for them. A large file is moved
 * and not copied, unless it has to be given back.
 */
function listFilesWithoutRoom(
  { repository }: RepositoryContext,
  disk: Disk,
  atRisk: readonly string[],
  carried: readonly string[],
) {
  const large = largeFileBytes(repository);
  const sized = (path: string) => ({ path, bytes: disk.file(path)?.size ?? 0 });
  const copied = [...atRisk.map(sized).filter(({ bytes }) => bytes <= large), ...carried.map(sized)];
  const needed = copied.reduce((sum, { bytes }) => sum + bytes, 0);
  if (needed === 0 || needed <= freeBytes(repository.commonDir)) return [];
  return copied.filter(({ bytes }) => bytes > 0).sort((one, other) => other.bytes - one.bytes);
}

/** Works out which uncommitted work a rehearsed operation overwrites or sets aside. */
export async function findWorkAtRisk(context: RepositoryContext, rehearsal: Rehearsal): Promise<WorkAtRisk> {
  const { repository, state, signal } = context;
  const {
    writes = [],
    setsAside,
    unstages = [],
    saves = [],
    keeps = [],
    dropsStashes,
    createsTag,
  } = rehearsal;
  const disk = new Disk(repository.root);
  const kept = new Set(setsAside ? keeps : []);
  const changed = [...kept.union(new Set(changedPaths(state)))];
  const isWritten = collidesWith(writes);
  const work = setsAside === 'all' ? changed : changed.filter(isWritten);

  const isSubmodulePointer = (path: string) => {
    const staged = state.staged.get(path);
    const sides = staged ? [staged.committed, resolvedEntry(staged.stages)] : [];
    return sides.some(isSubmodule) && sides.every((side) => !side || isSubmodule(side));
  };
  const carriedOnDisk = setsAside ? work.filter((path) => !isSubmodulePointer(path)) : [];
  const files = await disk.withObstacles([...writes, ...carriedOnDisk], signal);
  const known = new Set(changed);
  const others = files.filter((path) => !known.has(path) && disk.file(path));
  const tracked = await readTreeEntries(repository, state.head.commit, others, signal);
  const untracked = others.filter((path) => !tracked.has(path));

  // After `git rm --cached` the file on disk is untracked, although its path has a staged change.
  const removedFromIndex = work.filter(
    (path) => state.staged.get(path)?.stages.length === 0 && isWritten(path) && disk.file(path),
  );
  const carrying =
    setsAside &&
    (await predictGivingBack(context, rehearsal, {
      work: work.filter((path) => !kept.has(path)),
      untracked: [...untracked, ...removedFromIndex.filter((path) => !kept.has(path))],
    }));
  const stagedOnly = new Set(unstages).intersection(new Set(state.unstaged));
  const lost = carrying ? carrying.overwritten : [...work, ...untracked, ...stagedOnly];
  const filesAtRisk = [...new Set(lost).difference(new Set(saves))].sort();
  const filesTooLarge = listFilesWithoutRoom(context, disk, filesAtRisk, setsAside ? work : []);
  const localRefs = [...(rehearsal.refs ?? [])].filter(([name]) => !name.startsWith('refs/remotes/'));

  return {
    filesAtRisk,
    filesTooLarge,
    carriedFiles: setsAside ? work : [],
    carryConflicts: carrying ? carrying.conflicts : [],
    dependsOn: await fingerprintFiles(context, disk, [...work.filter(isWritten), ...untracked, ...unstages]),
    scope: {
      commands: commandNames(rehearsal),
      subjects: rehearsal.subjects,
      refs: new Map([...localRefs, ...(createsTag ? [[createsTag, undefined] as const] : [])]),
      head: rehearsal.head,
      files,
      resetsFiles: rehearsal.resetsFiles,
      staged: [...new Set([...work, ...unstages])],
      stashes: dropsStashes?.map(({ id }) => id),
      setAside: setsAside
        ? {
            work,
            untracked,
            notWritten: work.filter((path) => !isWritten(path)),
            ...(kept.size > 0 && { kept: [...kept], restaged: [...unstages] }),
          }
        : null,
    },
  };
}
