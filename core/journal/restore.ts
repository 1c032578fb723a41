import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isSubmodule, type TreeEntry } from '../git/diff-tree';
import type { IndexFlag } from '../git/index-state';
import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { writeGit } from '../git/run';
import { borrowedTree, indexInfo, withScratchFolder } from '../git/scratch';
import { updateRefs } from '../git/update-ref';
import { collidesWith, requireWorkPath } from '../git/work-paths';
import type { Checkpoint } from './checkpoint';
import { Disk } from './disk';
import type { Scope } from './snapshot';
import { restoreStashes, stashesToRewrite } from './stashes';
import { absent, type FileState, type State, type UnfinishedMerge } from './state';
import { checkOutFiles, locateContent, makeEmptyFolders, writeRawFiles } from './write-files';

const reason = 'gitmanager: restore';

/** The working file that goes with a tree's entry. A submodule's folder is never written or removed. */
export function checkoutOf(entry: TreeEntry | null | undefined): FileState {
  return entry && !isSubmodule(entry) ? { kind: 'checkout', entry } : absent;
}

/** Adds to the target the removal of whatever stands in its files' way. */
export async function withObstaclesRemoved(repository: Repository, target: State): Promise<State> {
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

/** What restoring the target may change. */
export function scopeOfRestoring(target: State, now: Checkpoint): Scope {
  return {
    refs: [...target.refs.keys()],
    files: [...target.files.keys()],
    staged: [...now.staged.keys()].filter(collidesWith([...target.index.keys()])),
    stashes: target.stashes && stashesToRewrite(now.stashes, target.stashes).off,
  };
}

async function restoreRefs(lock: WriteLock, { refs, head }: State, now: Checkpoint): Promise<void> {
  const updates = [...refs]
    .map(([name, to]) => ({ name, to, from: now.refs.get(name) ?? null }))
    .filter(({ from, to }) => from !== to);
  // One transaction cannot delete `a` and create `a/b`.
  const blocks = collidesWith(updates.filter(({ from }) => from === null).map(({ name }) => name));
  const inTheWay = updates.filter(({ name, to }) => to === null && blocks(name));
  await updateRefs(lock, inTheWay, reason, { withoutHooks: true });
  await updateRefs(
    lock,
    updates.filter((update) => !inTheWay.includes(update)),
    reason,
    { withoutHooks: true },
  );
  if (head?.ref && head.ref !== now.head.ref)
    await writeGit(lock, ['symbolic-ref', '-m', reason, 'HEAD', head.ref], { withoutHooks: true });
  if (head && !head.ref && head.commit)
    await updateRefs(lock, [{ name: 'HEAD', to: head.commit }], reason, { withoutHooks: true });
}

/** Git takes a remote that it does not know for an address, so the store cannot supply one. */
async function restoreTracking(lock: WriteLock, { tracking }: State, { config }: Checkpoint): Promise<void> {
  const isRemote = (name: string) => name === '.' || config.some(({ key }) => key === `remote.${name}.url`);
  for (const [key, value] of tracking) {
    if (value !== null && key.endsWith('remote') && !isRemote(value)) continue;
    const change = value === null ? ['--unset-all', '--', key] : ['--replace-all', '--', key, value];
    await writeGit(lock, ['config', '--local', ...change], { expect: [5] });
  }
}

function restoreMerge({ gitDir }: Repository, merge: UnfinishedMerge | null): void {
  for (const name of ['MERGE_HEAD', 'MERGE_MSG', 'MERGE_MODE']) rmSync(join(gitDir, name), { force: true });
  if (!merge) return;
  writeFileSync(join(gitDir, 'MERGE_MSG'), merge.message);
  writeFileSync(join(gitDir, 'MERGE_HEAD'), merge.heads.map((id) => `${id}\n`).join(''));
}

/** Git marks only a file that exists, and the real one may not: it gets an empty stand-in. */
function markIntentToAdd(lock: WriteLock, paths: readonly string[]): Promise<unknown> {
  return withScratchFolder((scratch) => {
    for (const path of paths) {
      mkdirSync(dirname(join(scratch, path)), { recursive: true });
      writeFileSync(join(scratch, path), '');
    }
    const { env } = borrowedTree(lock.repository, scratch);
    return writeGit(lock, ['add', '--intent-to-add', '--force', '--sparse'], {
      env,
      stdinPaths: paths,
      withoutHooks: true,
    });
  });
}

async function restoreIndex(lock: WriteLock, target: State, now: Checkpoint): Promise<void> {
  const index = new Map(target.index);
  const flags = new Map<string, IndexFlag | null>();
  for (const [path, stages] of index) {
    const flag = now.flags.get(path);
    if (flag && flag !== 'intent-to-add' && stages.length === 1) flags.set(path, flag);
  }
  for (const [path, flag] of target.flags) {
    flags.set(path, flag);
    if (!index.has(path) && now.flags.get(path) === 'intent-to-add') index.set(path, []);
  }
  const having = (...wanted: IndexFlag[]) =>
    [...flags].flatMap(([path, flag]) => (flag && wanted.includes(flag) ? path : []));
  const mark = async (option: string, paths: string[]) => {
    const input = paths.map((path) => `${path}\0`).join('');
    // A path that has left the index since cannot be marked, and has no need to be.
    if (input)
      await writeGit(lock, ['update-index', option, '-z', '--stdin'], {
        input,
        expect: [128],
        withoutHooks: true,
      });
  };

  if (index.size > 0) {
    await writeGit(lock, ['update-index', '-z', '--index-info'], {
      input: indexInfo(lock.repository, index),
      withoutHooks: true,
    });
  }
  const stillFlagged = [...flags.keys()].filter((path) => now.flags.has(path) && !index.has(path));
  await mark('--no-assume-unchanged', stillFlagged);
  await mark('--no-skip-worktree', stillFlagged);
  // Before the marks, since Git does not refresh a marked file, and then takes it for edited.
  if (index.size > 0 || target.files.size > 0) {
    await writeGit(lock, ['update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh'], {
      expect: [1],
      withoutHooks: true,
    });
  }
  await mark('--assume-unchanged', having('assume-unchanged', 'both'));
  await mark('--skip-worktree', having('skip-worktree', 'both'));
  if (having('intent-to-add').length > 0) await markIntentToAdd(lock, having('intent-to-add'));
}

/** Makes the repository match `target`. The caller has taken a snapshot of what that overwrites. */
export async function restore(lock: WriteLock, target: State, now: Checkpoint): Promise<void> {
  const { repository } = lock;
  const stored = await locateContent(repository, target.files);
  await restoreRefs(lock, target, now);
  await writeRawFiles(repository, repository.root, target.files, stored);
  await checkOutFiles(lock, target.files);
  makeEmptyFolders(repository.root, target.files);
  await restoreIndex(lock, target, now);
  if (target.stashes) await restoreStashes(lock, now.stashes, target.stashes);
  await restoreTracking(lock, target, now);
  if (target.merge !== undefined) restoreMerge(repository, target.merge);
}
