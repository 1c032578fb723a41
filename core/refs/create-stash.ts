import { isSubmodule, treeEntries } from '../git/diff-tree';
import { asStages, resolvedEntry } from '../git/index-state';
import { withWriteLock } from '../git/lock';
import { readCommit } from '../git/log';
import type { Repository } from '../git/repository';
import { buildTrees } from '../git/scratch';
import { type StashTrees, storeStash } from '../git/stash-store';
import { readStatus } from '../git/status';
import { refLabel, requireCommit, requireNoConflicts, requireSettled, type Stage } from '../plans/rehearsal';
import { closeLeftovers, journalled } from '../plans/run';
import { changedPaths, readCheckpoint } from '../plans/snapshot/checkpoint';
import { Disk } from '../plans/snapshot/disk';
import { collidesWith } from '../plans/snapshot/paths';
import { checkoutOf, restore, scopeOfRestoring, withObstaclesRemoved } from '../plans/snapshot/restore';
import { absent, emptyState, type State } from '../plans/snapshot/state';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

interface StashRequest {
  message: string;
  untracked: boolean;
  /** Without it, everything. */
  paths?: string[] | undefined;
}

/** The state with the chosen work taken off. An edit that status hides, and a submodule's files, stay. */
async function withoutWork({ repository, now }: Stage, { untracked, paths }: StashRequest): Promise<State> {
  const disk = new Disk(repository.root);
  const chosen = paths && new Set(paths);
  const listed = (await readStatus(repository)).files
    .filter(({ path, unstaged }) => (untracked || unstaged !== 'untracked') && (!chosen || chosen.has(path)))
    .flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : [path]))
    .filter((path) => now.staged.has(path) || !disk.isRepository(path));
  const tracked = changedPaths(now).filter(collidesWith(listed));
  const committed = await treeEntries(repository, now.head.commit, tracked);

  const target = emptyState();
  for (const path of listed) if (disk.file(path)) target.files.set(path, absent);
  for (const path of tracked) {
    const entry = committed.get(path);
    target.index.set(path, asStages(entry));
    if (now.flags.get(path) === 'intent-to-add') target.flags.set(path, null);
    if (!disk.isRepository(path) || (entry && !isSubmodule(entry))) target.files.set(path, checkoutOf(entry));
  }
  return withObstaclesRemoved(repository, target);
}

/** All that going to `target` takes away, so a file that merely stands in the way is stashed too. */
async function treesOfWork({ repository, now }: Stage, target: State): Promise<StashTrees> {
  const { root } = repository;
  const disk = new Disk(root);
  const tracked = [...target.index.keys()];
  const entries = [...now.staged]
    .filter(([path]) => target.index.has(path))
    .map(([path, { stages }]) => [path, resolvedEntry(stages) ?? null] as const);
  const deleted = now.unstaged.filter(
    (path) => target.index.has(path) && !disk.file(path) && !disk.isRepository(path),
  );
  const [staged = '', working = ''] = await buildTrees(repository, now.head.commit, [
    { entries: new Map(entries) },
    {
      entries: new Map(deleted.map((path) => [path, null])),
      files: { root, paths: tracked.filter((path) => disk.file(path)) },
    },
  ]);
  const paths = [...target.files.keys()].filter((path) => !target.index.has(path));
  const [untracked] =
    paths.length > 0 ? await buildTrees(repository, null, [{ files: { root, paths } }]) : [];
  return { staged, working, untracked };
}

async function titleOf({ repository, now }: Stage, head: string, message: string): Promise<string> {
  const branch = now.head.ref ? refLabel(now.head.ref) : '(no branch)';
  if (message) return `On ${branch}: ${message}`;
  return `WIP on ${branch}: ${head.slice(0, 7)} ${(await readCommit(repository, head)).subject}`;
}

/**
 * Not by `git stash push`. That ends in a hard reset, which destroys edits that it did not stash. Given paths,
 * it fails on a staged deletion or rename, and copies in whatever else is staged.
 */
export function createStash(repository: Repository, request: StashRequest): Promise<void> {
  return withWriteLock(repository, async (lock) => {
    await closeLeftovers(lock);
    const now = await readCheckpoint(repository);
    const stage = { repository, now };
    const head = requireCommit(now);
    requireNoConflicts(now);
    const target = await withoutWork(stage, request);
    if (target.index.size + target.files.size === 0) {
      throw new Refusal(
        'invalid_state',
        msg`There is nothing to stash.`,
        msg`Change a file, or include untracked ones.`,
      );
    }
    // The merge would then be committed without its changes.
    if (now.merge && [...target.index.keys()].some((path) => now.staged.has(path))) requireSettled(now);

    const scope = { ...scopeOfRestoring(target, now), stashes: [] };
    await journalled(lock, { kind: 'action', summary: msg`Stash changes` }, now, scope, async () => {
      const title = await titleOf(stage, head, request.message);
      await storeStash(lock, head, await treesOfWork(stage, target), title);
      await restore(lock, target, now);
    });
  });
}
