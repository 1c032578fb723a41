import { isDeepStrictEqual } from 'node:util';
import { readReflog } from '../git/commands/reflog';
import { updateRefs } from '../git/commands/update-ref';
import type { WriteLock } from '../git/lock';
import { writeGit } from '../git/run';
import { shortId } from '../schemas/git';
import { msg } from '../schemas/message';
import { closeTransaction } from './close';
import { compareWithSnapshot } from './compare-with-snapshot';
import type { Entry } from './entries';
import { readStateAfterRun } from './own-change';
import { findOwnMoves, type OwnMoves } from './own-moves';
import { unpackMissing } from './packs';
import { changedPaths, type RepositoryState } from './repository-state';
import { restoreWork, type WorkToRestore } from './restore-work';
import { objectsOfSnapshot, workToGiveBack } from './set-aside';
import { withoutStashChange } from './stashes';
import type { Change, Snapshot } from './stored-state';
import { saveTransaction, type Transaction } from './transaction';
import { removePartialFiles } from './write-files';

const commitByHand = /^commit(?: \((?:amend|initial)\))?: /;
const withoutHooks = { withoutHooks: true };

/** Creates a branch at a commit that would otherwise be left on none. */
function keepOnBranch(lock: WriteLock, tip: string): Promise<void> {
  const name = `refs/heads/before-going-back-${shortId(tip)}`;
  return updateRefs(lock, [{ name, to: tip }], 'gitmanager: keep later commits', withoutHooks);
}

/**
 * Puts the commits that a person made while Git was stopped on a branch, because aborting would drop them. `start`
 * is the commit that HEAD was at when the operation began.
 */
export async function rescueCommitsMadeDuringStop(
  lock: WriteLock,
  { operation, head }: RepositoryState,
  start: string | null,
  byHand = commitByHand,
): Promise<void> {
  if (!head.commit || head.commit === start) return;
  const log = await readReflog(lock.repository, 'HEAD');
  const began = log.findIndex(({ id, action }) =>
    operation === 'rebase' ? action.includes('(start): checkout ') : id === start,
  );
  const since = log.slice(0, Math.max(began, 0));
  // Continuing a revert logs a plain commit, which is the operation's own.
  const isByHand = (action: string) =>
    byHand.test(action) && !(operation === 'revert' && /^commit: (?:Revert|Reapply) "/.test(action));
  if (!since.some(({ action }) => isByHand(action))) return;
  await keepOnBranch(lock, head.commit);
  // A rebase that recreates merges resets HEAD, which leaves such a commit behind.
  for (const [index, { id }] of since.entries()) {
    const isResetAway = since[index - 1]?.action.startsWith('rebase (reset)');
    if (isResetAway && since.slice(index).some((earlier) => isByHand(earlier.action)))
      await keepOnBranch(lock, id);
  }
}

/** Clears Git's record of the stopped operation. `--quit` touches no file, whereas `--abort` resets them all. */
async function quitOperation(lock: WriteLock, { operation }: RepositoryState): Promise<void> {
  if (operation === 'rebase') {
    await writeGit(lock, ['rebase', '--quit'], withoutHooks);
    await updateRefs(lock, [{ name: 'REBASE_HEAD', to: null }], 'gitmanager: abort', withoutHooks);
  }
  // This clears the state files of a merge or a revert too.
  await writeGit(lock, ['cherry-pick', '--quit'], withoutHooks);
}

/** Lists the uncommitted work that a snapshot saved, whether it was set aside or was to be overwritten. */
function uncommittedWorkIn(snapshot: Snapshot): NonNullable<Snapshot['setAside']> {
  if (snapshot.setAside) return snapshot.setAside;
  const [changed, changedByHooks] = [new Set(changedPaths(snapshot)), new Set(snapshot.changedByHooks)];
  const { work = [], untracked = [] } = Object.groupBy(
    snapshot.files.keys().filter((path) => !changedByHooks.has(path)),
    (path) => (changed.has(path) ? 'work' : 'untracked'),
  );
  return {
    work,
    untracked: untracked.filter((path) => snapshot.files.get(path)?.kind !== 'absent'),
    notWritten: [],
  };
}

/** Used when someone else has moved HEAD: their commits stay, and the uncommitted work goes back on top of them. */
async function workOnTopOfOthers(
  { repository, snapshot, stamps, live }: Transaction,
  state: RepositoryState,
): Promise<WorkToRestore> {
  const { work, untracked } = uncommittedWorkIn(snapshot);
  const isGone = (path: string) => !live || live.resetsFiles || !stamps.has(path);
  const setAside = { work: work.filter(isGone), untracked: untracked.filter(isGone), notWritten: [] };
  return { ...(await workToGiveBack(repository, { ...snapshot, setAside }, state)), mayBeOwn: () => false };
}

/** Removes from a rollback the files that this process knows it did not overwrite: untouched work, and hooks' output. */
function leaveOthersFiles(
  { snapshot, stamps, live }: Transaction,
  state: RepositoryState,
  { isStopped }: OwnMoves,
  { before: target, after }: Pick<Change, 'before' | 'after'>,
): void {
  if (!live) return;
  const { work, untracked } = uncommittedWorkIn(snapshot);
  // Work that was never taken off the disk may have been edited since, and stays as it is.
  const changed = new Set(changedPaths(snapshot));
  const stayedOnDisk = (path: string) => stamps.has(path) && snapshot.files.get(path)?.kind !== 'absent';
  const wasDeleted = (path: string) =>
    !snapshot.setAside && !changed.has(path) && after.files.get(path)?.kind === 'absent';
  for (const path of live.resetsFiles ? [] : [...work, ...untracked])
    if (stayedOnDisk(path) && !wasDeleted(path)) target.files.delete(path);

  // What a hook did stays too, as it would if the Git command had failed in a terminal. But a hook such as
  // lint-staged hides unstaged work while it runs, and cannot give that back if it is stopped.
  const unstaged = new Set(state.unstaged);
  const isStillHidden = (path: string) =>
    live.wasCutShort &&
    (after.files.get(path)?.kind === 'absent' || (live.unstaged.has(path) && !unstaged.has(path)));
  for (const path of snapshot.changedByHooks) {
    if (work.includes(path) || isStillHidden(path) || (isStopped && state.staged.has(path))) continue;
    target.files.delete(path);
    if (!isStopped && !target.head) target.index.delete(path);
  }
}

/** Used when nobody else has moved HEAD: whatever the transaction changed goes back to how the snapshot has it. */
async function workAsInSnapshot(
  transaction: Transaction,
  state: RepositoryState,
  moves: OwnMoves,
  wasPaused: boolean,
): Promise<WorkToRestore> {
  const { snapshot, entry } = transaction;
  const { before: target, after } = await compareWithSnapshot(transaction, state, moves, moves.isStopped);
  if (target.stashes) target.stashes = withoutStashChange(state.stashes, target.stashes, after.stashes ?? []);
  for (const [name, { isMovedByOthers }] of moves.refs)
    if (isMovedByOthers && name !== state.head.ref) target.refs.delete(name);

  leaveOthersFiles(transaction, state, moves, { before: target, after });

  const notWritten = new Set(snapshot.setAside?.notWritten);
  return {
    target,
    mayBeOwn: (path) => !notWritten.has(path),
    overwritesEdits: wasPaused && moves.isStopped,
    async beforeWriting() {
      // A run that never paused has concluded no pick with `git commit`, so every such commit is someone else's.
      const byHand = transaction.live ? /^commit[: ]/ : commitByHand;
      if (moves.isStopped)
        await rescueCommitsMadeDuringStop(transaction, state, snapshot.head.commit, byHand);
      if (moves.isStopped || (entry.pause && !state.operation)) await quitOperation(transaction, state);
    },
  };
}

/**
 * Finds the moves that a rollback reverses. If a person finished a paused plan in a terminal and committed on top,
 * their commits are included: they were shown them first, and `rollBack` puts them on a branch.
 */
async function movesToTakeBack(
  transaction: Transaction,
  state: RepositoryState,
  wasPaused: boolean,
): Promise<OwnMoves> {
  const moves = await findOwnMoves(transaction, state);
  const move = moves.refs.get(state.head.ref ?? '');
  if (!wasPaused || !move?.isMovedByOthers || !state.head.ref) return moves;
  const refs = new Map(moves.refs).set(state.head.ref, { ...move, to: state.head.commit });
  return { ...moves, refs, head: { ...moves.head, to: state.head }, isHeadOwn: true };
}

/**
 * Reverses what an open transaction has done, leaves what others did, and closes it. Newer work that has to be
 * overwritten is saved in an entry of its own. If others have moved HEAD on from the transaction's commits, those
 * cannot be taken off, and an aborted entry ends as `done`.
 */
export async function rollBack(transaction: Transaction, outcome: 'failed' | 'aborted'): Promise<Entry> {
  const { repository, snapshot, entry } = transaction;
  const wasPaused = entry.state === 'paused';
  await readStateAfterRun(transaction);
  if (entry.state !== 'running') saveTransaction(transaction, { state: 'running' });
  if (!transaction.live) removePartialFiles(repository.root, snapshot.files.keys());
  await unpackMissing(repository, [entry.id], objectsOfSnapshot(snapshot));

  let isInEffect = false;
  await restoreWork(transaction, msg`Kept while going back from: ${entry.summary}`, async (state) => {
    const moves = await movesToTakeBack(transaction, state, wasPaused);
    // An operation that someone else began has stopped here since, and its state is not ours to clear.
    const isInOthersStop = entry.pause && state.operation && !moves.isStopped && !transaction.live;
    const isOwn = moves.isHeadOwn && !isInOthersStop;
    const movesHead = !isDeepStrictEqual(moves.head.from, moves.head.to);
    const touchesHead = movesHead || snapshot.files.size + snapshot.declared.staged.length > 0;
    isInEffect = !isOwn && movesHead;
    if (!isOwn && touchesHead) return workOnTopOfOthers(transaction, state);
    if (movesHead && moves.refs.get(state.head.ref ?? '')?.isMovedByOthers && state.head.commit)
      await keepOnBranch(transaction, state.head.commit);
    return workAsInSnapshot(transaction, state, moves, wasPaused);
  });
  return closeTransaction(transaction, isInEffect && outcome === 'aborted' ? 'done' : outcome);
}
