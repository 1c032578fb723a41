import { isDeepStrictEqual } from 'node:util';
import { readReflog } from '../git/commands/reflog';
import { updateRefs } from '../git/commands/update-ref';
import type { WriteLock } from '../git/lock';
import { writeGit } from '../git/run';
import { shortId } from '../schemas/git';
import { msg } from '../schemas/message';
import { compareWithSnapshot } from './changes';
import { closeTransaction, readStateAfterRun } from './close';
import type { Entry } from './entries';
import { findOwnMoves, type OwnMoves } from './own-moves';
import { unpackMissing } from './packs';
import { changedPaths, type RepositoryState } from './repository-state';
import { restoreWork, type WorkToRestore } from './restore-work';
import { objectsOfSnapshot, workToGiveBack } from './set-aside';
import { withoutStashChange } from './stashes';
import type { Snapshot } from './stored-state';
import { saveTransaction, type Transaction } from './transaction';
import { removePartialFiles } from './write-files';

const commitByHand = /^commit(?: \((?:amend|initial)\))?: /;
const withoutHooks = { withoutHooks: true };

function keepOnBranch(lock: WriteLock, tip: string): Promise<void> {
  const name = `refs/heads/before-going-back-${shortId(tip)}`;
  return updateRefs(lock, [{ name, to: tip }], 'gitmanager: keep later commits', withoutHooks);
}

/** Aborting takes off the commits made by hand since Git stopped, so they get a branch. `start` is where it began. */
export async function rescueCommitsMadeDuringStop(
  lock: WriteLock,
  { operation, head }: RepositoryState,
  start: string | null,
): Promise<void> {
  if (!head.commit || head.commit === start) return;
  const log = await readReflog(lock.repository, 'HEAD');
  const began = log.findIndex(({ id, action }) =>
    operation === 'rebase' ? action.includes('(start): checkout ') : id === start,
  );
  if (log.slice(0, Math.max(began, 0)).some(({ action }) => commitByHand.test(action)))
    await keepOnBranch(lock, head.commit);
}

/** `--quit` forgets the operation and touches no file, unlike `--abort`, which resets them all. */
async function forgetOperation(lock: WriteLock, { operation }: RepositoryState): Promise<void> {
  if (operation === 'rebase') {
    await writeGit(lock, ['rebase', '--quit'], withoutHooks);
    await updateRefs(lock, [{ name: 'REBASE_HEAD', to: null }], 'gitmanager: abort', withoutHooks);
  }
  // This clears a merge's and a revert's notes too.
  await writeGit(lock, ['cherry-pick', '--quit'], withoutHooks);
}

/** The uncommitted work within a snapshot's reach, whether it was set aside or overwritten. */
function workIn(snapshot: Snapshot): NonNullable<Snapshot['setAside']> {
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

/** Someone has moved HEAD since. That stays, with whatever lies below it, and the work returns on top. */
async function onTopOfOthers(
  { repository, snapshot, stamps, live }: Transaction,
  state: RepositoryState,
): Promise<WorkToRestore> {
  const { work, untracked } = workIn(snapshot);
  const isGone = (path: string) => !live || live.resetsFiles || !stamps.has(path);
  const setAside = { work: work.filter(isGone), untracked: untracked.filter(isGone), notWritten: [] };
  return { ...(await workToGiveBack(repository, { ...snapshot, setAside }, state)), mayBeOwn: () => false };
}

async function toSnapshot(
  transaction: Transaction,
  state: RepositoryState,
  moves: OwnMoves,
  wasPaused: boolean,
): Promise<WorkToRestore> {
  const { snapshot, entry, live, stamps } = transaction;
  const { before: target, after } = await compareWithSnapshot(transaction, state, moves, moves.isStopped);
  if (target.stashes) target.stashes = withoutStashChange(state.stashes, target.stashes, after.stashes ?? []);
  for (const [name, { isMovedByOthers }] of moves.refs)
    if (isMovedByOthers && name !== state.head.ref) target.refs.delete(name);

  if (live) {
    const { work, untracked } = workIn(snapshot);
    // Work that was never taken off is as its owner wants it. What a hook did stays, as it would with Git.
    const changed = new Set(changedPaths(snapshot));
    const wasThere = (path: string) => stamps.has(path) && snapshot.files.get(path)?.kind !== 'absent';
    const wasDeleted = (path: string) =>
      !snapshot.setAside && !changed.has(path) && after.files.get(path)?.kind === 'absent';
    for (const path of live.resetsFiles ? [] : [...work, ...untracked])
      if (wasThere(path) && !wasDeleted(path)) target.files.delete(path);
    for (const path of snapshot.changedByHooks.filter(
      (each) => !work.includes(each) && !(moves.isStopped && state.staged.has(each)),
    )) {
      target.files.delete(path);
      if (!moves.isStopped && !target.head) target.index.delete(path);
    }
  }
  const notWritten = new Set(snapshot.setAside?.notWritten);
  return {
    target,
    mayBeOwn: (path) => !notWritten.has(path),
    overwritesEdits: wasPaused && moves.isStopped,
    async first() {
      if (!live && moves.isStopped)
        await rescueCommitsMadeDuringStop(transaction, state, snapshot.head.commit);
      if (moves.isStopped || (entry.pause && !state.operation)) await forgetOperation(transaction, state);
    },
  };
}

/**
 * The moves that going back takes off. A person who finished a paused plan in a terminal and committed on top has
 * been shown those commits, so they come off with it; they get a branch.
 */
export async function movesToTakeBack(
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

/** Takes back what a transaction has done, and nothing that others did. What that overwrites gets an entry of its own. */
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
    // Another operation has stopped here since, whose state is not ours to clear.
    const isOwn =
      moves.isHeadOwn && !(entry.pause && state.operation && !moves.isStopped && !transaction.live);
    const movesHead = !isDeepStrictEqual(moves.head.from, moves.head.to);
    const touchesHead = movesHead || snapshot.files.size + snapshot.declared.staged.length > 0;
    isInEffect = !isOwn && movesHead;
    if (!isOwn && touchesHead) return onTopOfOthers(transaction, state);
    if (movesHead && moves.refs.get(state.head.ref ?? '')?.isMovedByOthers && state.head.commit)
      await keepOnBranch(transaction, state.head.commit);
    return toSnapshot(transaction, state, moves, wasPaused);
  });
  return closeTransaction(transaction, isInEffect && outcome === 'aborted' ? 'done' : outcome);
}
