import { findObjectIds } from '../git/commands/cat-file';
import { readIndexState } from '../git/commands/index-state';
import { currentBranchRef } from '../git/commands/rev-parse';
import { refreshIndex } from '../git/commands/update-index';
import type { WriteLock } from '../git/lock';
import { refLabel } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { changedMeanwhile } from './content';
import { type Entry, nextSequence, worktreeKey } from './entries';
import { changedPaths, type RepositoryState, readRepositoryState } from './repository-state';
import { removeUnretained, retainOnly } from './retained-files';
import { saveWorktrees } from './save-worktree';
import { gitWritesFiles, hooksMayRun, takeSnapshot } from './snapshot';
import { identifyStop } from './stop';
import { newStoreId } from './store';
import { type Intent, saveTransaction, stampFiles, type Transaction } from './transaction';

/**
 * Reads as much of the repository as this write can affect. The intent's own reading is used if it is deep enough.
 */
export async function readStateBeforeRun(
  { repository }: WriteLock,
  intent: Intent,
): Promise<RepositoryState> {
  const { files = [], signal } = intent;
  const needed = gitWritesFiles(intent) ? 'all' : files.length > 0 ? 'tracked' : 'index';
  const state = intent.state ?? (await readRepositoryState(repository, signal, needed));
  const needsAll = needed === 'all' || hooksMayRun(repository, state, intent);
  return needsAll && state.depth !== 'all' ? readRepositoryState(repository, signal, 'all') : state;
}

/**
 * Refreshes the index before a hard reset, and returns a file that has been edited since `state` was read, if any.
 * Without the refresh Git would also rewrite a file that was only touched, and lose what a clean filter hides.
 */
async function findFirstEdit(lock: WriteLock, state: RepositoryState): Promise<string | undefined> {
  await refreshIndex(lock);
  const known = new Set(changedPaths(state));
  return changedPaths(await readIndexState(lock.repository)).find((path) => !known.has(path));
}

/** Refuses if HEAD, or a ref that the transaction will move, has moved since `state` was read. */
export async function requireSameRefs(
  { repository, snapshot }: Transaction,
  state: RepositoryState,
): Promise<void> {
  if (snapshot.refs.size + snapshot.files.size === 0 && !snapshot.declared.head) return;
  const tips: [string, string | null][] = [['HEAD', state.head.commit], ...snapshot.refs];
  const expected = new Map(tips.filter(([, id]) => id !== null));
  const [branch, found] = await Promise.all([
    currentBranchRef(repository),
    findObjectIds(repository, [...expected.keys()]),
  ]);
  const moved =
    branch === state.head.ref ? [...expected].find(([, id], index) => id !== found[index])?.[0] : 'HEAD';
  if (moved === undefined) return;
  throw new Refusal(
    'stale',
    msg`${refLabel(moved)} was moved while the snapshot was being taken.`,
    msg`Look at the history, and try again.`,
  );
}

/** Refuses if a file or ref changed while the snapshot was being taken, which can take minutes. */
async function requireNothingNewer(transaction: Transaction, state: RepositoryState): Promise<void> {
  const { repository, stamps, live } = transaction;
  const edited = live?.resetsFiles ? await findFirstEdit(transaction, state) : undefined;
  await requireSameRefs(transaction, state);
  const current = await stampFiles(repository.root, stamps.keys());
  const changed = edited ?? stamps.keys().find((path) => stamps.get(path) !== current.get(path));
  if (changed !== undefined) throw changedMeanwhile(changed);
}

function snapshotFailure({ repository }: WriteLock, error: unknown, cleanUpError?: unknown): unknown {
  const { code, message, output } = Refusal.from(error);
  if (code !== 'storage_failed' && code !== 'internal' && !cleanUpError) return error;
  return new Refusal(
    'storage_failed',
    msg`The snapshot could not be written, so nothing was changed.`,
    msg`Check the free space and the permissions of ${repository.storeDir}, then try again.`,
    [output ?? message, ...(cleanUpError ? [Refusal.from(cleanUpError).message] : [])].join('\n'),
  );
}

/** Takes the snapshot and writes the journal entry. If this fails, nothing in the repository has changed. */
export async function beginTransaction(
  lock: WriteLock,
  intent: Intent,
  state: RepositoryState,
): Promise<Transaction> {
  const { repository } = lock;
  const { id = newStoreId(), kind = 'action', plan = null, undoes = [], undoable = kind !== 'step' } = intent;
  const { summary, pushMode, pause, allOrNothing, returnsTo, submodules, setAside, isStaging, commit } =
    intent;
  try {
    const { snapshot, stamps, live } = await takeSnapshot(repository, id, state, intent);
    if (intent.worktrees?.length) snapshot.worktrees = await saveWorktrees(repository, id, state, intent);
    const entry: Entry = {
      ...{ id, kind, plan, undoes, undoable, summary, pushMode, pause, allOrNothing, returnsTo, submodules },
      isStaging,
      commit,
      deletedFromRemote: intent.deletedFromRemote,
      sequence: nextSequence(repository),
      state: 'running',
      createdAt: new Date().toISOString(),
      worktree: repository.root,
      worktreeKey: worktreeKey(repository),
      isWorktreeLocal: true,
      duringStop: await identifyStop(repository, state.operation),
      refs: [],
      fileCount: [...snapshot.files.values()].filter(({ kind }) => kind !== 'absent').length,
      setAsideCount: setAside ? setAside.work.length + setAside.untracked.length : 0,
    };
    const transaction: Transaction = { ...lock, entry, snapshot, stamps, live };
    await requireNothingNewer(transaction, state);
    intent.signal?.throwIfAborted();
    saveTransaction(transaction);
    return transaction;
  } catch (error) {
    // The disk may be full, so remove what was written. If that fails too, the daily clean-up removes it.
    try {
      removeUnretained(repository);
      retainOnly(repository, id, []);
    } catch (second) {
      throw snapshotFailure(lock, error, second);
    }
    throw snapshotFailure(lock, error);
  }
}
