import { buildTrees } from '../git/commands/build-trees';
import { isSubmodule, readTreeEntries } from '../git/commands/diff-tree';
import { asStages, resolvedEntry } from '../git/commands/index-state';
import { readCommit } from '../git/commands/log';
import { type StashTrees, storeStash } from '../git/commands/stash';
import { readStatus } from '../git/commands/status';
import { collidesWith } from '../git/files/work-paths';
import { Disk } from '../journal/disk';
import { requireCommit, requireNoConflicts, requireNothingInProgress } from '../journal/preconditions';
import { changedPaths, type RepositoryContext, type RepositoryState } from '../journal/repository-state';
import { checkoutOf, restore, withObstaclesRemoved } from '../journal/restore';
import { absent, emptyState, type PartialState } from '../journal/stored-state';
import { declareStash, type Transaction } from '../journal/transaction';
import { refLabel, shortId } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

export interface StashChoice {
  untracked: boolean;
  /** If this is not given, every change is stashed. */
  paths?: string[] | undefined;
}

/**
 * Returns the state without the chosen work. An edit that `git status` hides stays, and so do a submodule's files.
 */
export async function stateAfterStashing(
  { repository, state }: RepositoryContext,
  { untracked, paths }: StashChoice,
): Promise<PartialState> {
  const disk = new Disk(repository.root);
  const chosen = paths && new Set(paths);
  const listed = (await readStatus(repository)).files
    .filter(({ path, unstaged }) => (untracked || unstaged !== 'untracked') && (!chosen || chosen.has(path)))
    .flatMap(({ path, oldPath, staged }) => (oldPath && staged !== 'copied' ? [path, oldPath] : [path]))
    .filter((path) => state.staged.has(path) || !disk.isRepository(path));
  const tracked = changedPaths(state).filter(collidesWith(listed));
  const committed = await readTreeEntries(repository, state.head.commit, tracked);

  const target = emptyState();
  for (const path of listed) if (disk.file(path)) target.files.set(path, absent);
  for (const path of tracked) {
    const entry = committed.get(path);
    target.index.set(path, asStages(entry));
    if (state.flags.get(path) === 'intent-to-add') target.flags.set(path, null);
    if (!disk.isRepository(path) || (entry && !isSubmodule(entry))) target.files.set(path, checkoutOf(entry));
  }
  return withObstaclesRemoved(repository, target);
}

/** Returns the state without the chosen work, and refuses if there is none or it cannot be stashed now. */
export async function requireWorkToStash(
  context: RepositoryContext,
  choice: StashChoice,
): Promise<PartialState> {
  const { state } = context;
  requireCommit(state);
  requireNoConflicts(state);
  const target = await stateAfterStashing(context, choice);
  if (target.index.size + target.files.size === 0) {
    throw new Refusal(
      'invalid_state',
      msg`There is nothing to stash.`,
      msg`Change a file, or include untracked ones.`,
    );
  }
  // Stashing a merge's staged changes would let it be committed without them.
  if (state.merge && [...target.index.keys()].some((path) => state.staged.has(path)))
    requireNothingInProgress(state);
  return target;
}

/**
 * Builds a stash's trees from everything that restoring `target` removes, including files that are only in the way.
 */
async function treesOfWork(
  { repository, state }: RepositoryContext,
  target: PartialState,
): Promise<StashTrees> {
  const { root } = repository;
  const disk = new Disk(root);
  const tracked = [...target.index.keys()];
  const entries = [...state.staged]
    .filter(([path]) => target.index.has(path))
    .map(([path, { stages }]) => [path, resolvedEntry(stages) ?? null] as const);
  const deleted = state.unstaged.filter(
    (path) => target.index.has(path) && !disk.file(path) && !disk.isRepository(path),
  );
  const [staged = '', working = ''] = await buildTrees(repository, state.head.commit, [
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

async function titleOf(
  { repository, state }: RepositoryContext,
  head: string,
  message: string,
): Promise<string> {
  const branch = state.head.ref ? refLabel(state.head.ref) : '(no branch)';
  if (message) return `On ${branch}: ${message}`;
  return `WIP on ${branch}: ${shortId(head)} ${(await readCommit(repository, head)).subject}`;
}

/**
 * Stashes what restoring `target` removes, and then restores it. `git stash push` is not used: it ends in a hard
 * reset, which destroys edits that it did not stash, and it fails where a file and a folder have swapped places.
 */
export async function stashWork(
  transaction: Transaction,
  state: RepositoryState,
  target: PartialState,
  message: string,
): Promise<void> {
  const context = { repository: transaction.repository, state };
  await addStash(transaction, state, await treesOfWork(context, target), message);
  await restore(transaction, target, state);
}

/** Adds a stash of these trees, titled as Git would, as the transaction's own. It touches no file. */
export async function addStash(
  transaction: Transaction,
  state: RepositoryState,
  trees: StashTrees,
  message: string,
): Promise<void> {
  const head = requireCommit(state);
  const title = await titleOf({ repository: transaction.repository, state }, head, message);
  await storeStash(transaction, head, trees, title, (id) => declareStash(transaction, id));
}
