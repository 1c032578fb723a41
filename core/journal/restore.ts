import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entryId, isSubmodule, type TreeEntry } from '../git/commands/diff-tree';
import { type IndexFlag, indexInfo } from '../git/commands/index-state';
import { distinctIds } from '../git/commands/rev-list';
import { refreshIndex } from '../git/commands/update-index';
import { updateRefs } from '../git/commands/update-ref';
import { overrideWorkTree, withScratchFolder } from '../git/files/scratch';
import { collidesWith, requireWorkPath } from '../git/files/work-paths';
import { joinRecords } from '../git/formats/records';
import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { type GitOptions, writeGit } from '../git/run';
import { Disk } from './disk';
import type { Objects } from './packs';
import { restoreReflogFiles } from './reflogs';
import type { RepositoryState } from './repository-state';
import { restoreWorktrees } from './restore-worktrees';
import { blobsIn } from './snapshot';
import { restoreStashes, stashesToRewrite } from './stashes';
import {
  absent,
  emptyState,
  type FileState,
  type PartialState,
  savedWorktreesIn,
  type UnfinishedMerge,
} from './stored-state';
import { keepAsFile, type Scope, type Transaction } from './transaction';
import { prepareWriting } from './write-files';

const reason = 'gitmanager: restore';
const withoutHooks = { withoutHooks: true };

/** Runs Git with hooks off. A restore is not a Git command that the user asked for, so no hook applies. */
function gitWithoutHooks(lock: WriteLock, args: readonly string[], options: GitOptions = {}) {
  return writeGit(lock, args, { ...options, ...withoutHooks });
}

/** Returns the working file that goes with a tree entry. A submodule's folder is never written or removed. */
export function checkoutOf(entry: TreeEntry | null | undefined): FileState {
  return entry && !isSubmodule(entry) ? { kind: 'checkout', entry } : absent;
}

/** Returns the target, extended to delete every file that is in the way of one that it writes. */
export async function withObstaclesRemoved(
  repository: Repository,
  target: PartialState,
): Promise<PartialState> {
  for (const path of [...target.index.keys(), ...target.files.keys()]) requireWorkPath(path);
  const written = [...target.files].flatMap(([path, { kind }]) =>
    kind === 'absent' || kind === 'too-large' ? [] : path,
  );
  const obstacles = await new Disk(repository.root).withObstacles(written);
  return {
    ...target,
    files: new Map([...obstacles.map((path) => [path, absent] as const), ...target.files]),
  };
}

/** Returns the scope that a transaction needs in order to restore the target. */
export function scopeOfRestoring(target: PartialState, state: RepositoryState) {
  const { off = [], on = [] } = target.stashes ? stashesToRewrite(state.stashes, target.stashes) : {};
  return {
    refs: new Map([...target.refs, ...target.symbolic.keys().map((name) => [name, undefined] as const)]),
    head: target.head,
    config: [...target.config.keys()],
    files: [...target.files.keys()],
    staged: [
      ...new Set([
        ...[...state.staged.keys()].filter(collidesWith([...target.index.keys()])),
        ...target.index.keys(),
        ...target.flags.keys(),
      ]),
    ],
    stashes: [...off, ...on].map(({ id }) => id),
    worktrees: [...(target.worktrees?.keys() ?? [])],
  } satisfies Scope;
}

/** Lists the objects that Git must have before the target can be restored. */
export function objectsOf(target: PartialState): Objects {
  const { head, refs, stashes = [], merge, index, files } = target;
  const worktrees = savedWorktreesIn(target);
  const checkouts = [...files.values()].flatMap((file) =>
    file.kind === 'checkout' ? entryId(file.entry) : [],
  );
  return {
    commits: distinctIds([
      head?.commit,
      ...refs.values(),
      ...stashes.map(({ id }) => id),
      ...(merge?.heads ?? []),
      ...worktrees.map((saved) => saved.head.commit),
    ]),
    blobs: distinctIds([
      ...[...index.values()].flatMap(blobsIn),
      ...checkouts,
      ...worktrees.flatMap(({ blobs }) => blobs),
    ]),
  };
}

async function restoreRefs(
  lock: WriteLock,
  { refs, symbolic, reflogs = new Map(), head }: PartialState,
  state: RepositoryState,
): Promise<void> {
  const updates = [...refs]
    .map(([name, to]) => ({ name, to, from: state.refs.get(name) ?? null }))
    .filter(({ from, to }) => from !== to);
  // One `git update-ref` transaction cannot delete `a` and create `a/b`.
  const blocks = collidesWith(updates.filter(({ from }) => from === null).map(({ name }) => name));
  const inTheWay = updates.filter(({ name, to }) => to === null && blocks(name));
  await updateRefs(lock, inTheWay, reason, withoutHooks);
  await updateRefs(
    lock,
    updates.filter((update) => !inTheWay.includes(update)),
    reason,
    withoutHooks,
  );
  await restoreReflogFiles(lock.repository, new Map([...reflogs].filter(([name]) => !state.refs.has(name))));
  for (const [name, to] of symbolic) {
    if (to) await gitWithoutHooks(lock, ['symbolic-ref', name, to]);
    else await updateRefs(lock, [{ name, to }], reason, withoutHooks);
  }
  if (head?.ref && head.ref !== state.head.ref)
    await gitWithoutHooks(lock, ['symbolic-ref', '-m', reason, 'HEAD', head.ref]);
  if (head && !head.ref && head.commit)
    await updateRefs(lock, [{ name: 'HEAD', to: head.commit }], reason, withoutHooks);
}

/** Restores settings, but never points a branch at an unknown remote: Git would take its name for an address. */
async function restoreConfig(
  lock: WriteLock,
  target: PartialState,
  { config }: RepositoryState,
): Promise<void> {
  const isRemote = (name: string) =>
    name === '.' ||
    (target.config.get(`remote.${name}.url`)?.length ??
      config.some(({ key }) => key === `remote.${name}.url`));
  const present = new Set(config.map(({ key }) => key));
  for (const [key, values] of target.config) {
    if (/^branch\..*remote$/.test(key) && !values.every(isRemote)) continue;
    if (present.has(key))
      await gitWithoutHooks(lock, ['config', '--local', '--unset-all', '--', key], { expect: [5] });
    for (const value of values) await gitWithoutHooks(lock, ['config', '--local', '--add', '--', key, value]);
  }
}

function restoreMerge({ gitDir }: Repository, merge: UnfinishedMerge | null): void {
  for (const name of ['MERGE_HEAD', 'MERGE_MSG', 'MERGE_MODE']) rmSync(join(gitDir, name), { force: true });
  if (!merge) return;
  writeFileSync(join(gitDir, 'MERGE_MSG'), merge.message);
  writeFileSync(join(gitDir, 'MERGE_HEAD'), merge.heads.map((id) => `${id}\n`).join(''));
}

/** Runs `git add --intent-to-add` on empty files in a scratch folder, because the real ones may not exist. */
function markIntentToAdd(lock: WriteLock, paths: readonly string[]): Promise<unknown> {
  return withScratchFolder((scratch) => {
    for (const path of paths) {
      mkdirSync(dirname(join(scratch, path)), { recursive: true });
      writeFileSync(join(scratch, path), '');
    }
    const { env } = overrideWorkTree(lock.repository, scratch);
    return gitWithoutHooks(lock, ['add', '--intent-to-add', '--force', '--sparse'], {
      env,
      stdinPaths: paths,
    });
  });
}

async function restoreIndex(lock: WriteLock, target: PartialState, state: RepositoryState): Promise<void> {
  const index = new Map(target.index);
  const flags = new Map<string, IndexFlag | null>();
  for (const [path, stages] of index) {
    const flag = state.flags.get(path);
    if (flag && flag !== 'intent-to-add' && stages.length === 1) flags.set(path, flag);
  }
  for (const [path, flag] of target.flags) {
    flags.set(path, flag);
    if (!index.has(path) && state.flags.get(path) === 'intent-to-add') index.set(path, []);
  }
  const having = (...wanted: IndexFlag[]) =>
    [...flags].flatMap(([path, flag]) => (flag && wanted.includes(flag) ? path : []));
  const mark = async (option: string, paths: string[]) => {
    const input = joinRecords(paths);
    // A path that is no longer in the index cannot be flagged, and does not need to be.
    if (input)
      await gitWithoutHooks(lock, ['update-index', option, '-z', '--stdin'], { input, expect: [128] });
  };

  if (index.size > 0) {
    await gitWithoutHooks(lock, ['update-index', '-z', '--index-info'], {
      input: indexInfo(lock.repository, index),
    });
  }
  const stillFlagged = [...flags.keys()].filter((path) => state.flags.has(path) && !index.has(path));
  await mark('--no-assume-unchanged', stillFlagged);
  await mark('--no-skip-worktree', stillFlagged);
  // Refresh before setting flags: Git skips a flagged file, and would later take it for edited.
  if (index.size > 0 || target.files.size > 0) await refreshIndex(lock);
  await mark('--assume-unchanged', having('assume-unchanged', 'both'));
  await mark('--skip-worktree', having('skip-worktree', 'both'));
  if (having('intent-to-add').length > 0) await markIntentToAdd(lock, having('intent-to-add'));
}

/** Makes the repository match `target`, which must lie within the transaction's scope. */
export async function restore(
  transaction: Transaction,
  target: PartialState,
  state: RepositoryState,
): Promise<void> {
  const writeFiles = await prepareWriting(transaction, target);
  await restoreRefs(transaction, target, state);
  await writeFiles();
  await restoreIndex(transaction, target, state);
  if (target.stashes) await restoreStashes(transaction, state.stashes, target.stashes);
  await restoreConfig(transaction, target, state);
  if (target.merge !== undefined) restoreMerge(transaction.repository, target.merge);
  await restoreWorktrees(transaction, target, state);
}

/** Gives one working file this content, and leaves the index alone. */
export async function replaceWorkingFile(
  transaction: Transaction,
  state: RepositoryState,
  { path, bytes, mode }: { path: string; bytes: Buffer; mode: number },
): Promise<void> {
  const target = emptyState();
  target.files.set(path, await keepAsFile(transaction, bytes, mode));
  await restore(transaction, await withObstaclesRemoved(transaction.repository, target), state);
}
