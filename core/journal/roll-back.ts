import { isDeepStrictEqual } from 'node:util';
import { readReflog } from '../git/commands/reflog';
import { updateRefs } from '../git/commands/update-ref';
import type { WriteLock } from '../git/lock';
import { writeGit } from '../git/run';
import { shortId } from '../schemas/git';
import { msg } from '../schemas/message';
import { changeSince } from './changes';
import { type Checkpoint, changedPaths } from './checkpoint';
import { close, lookAgain } from './close';
import type { Entry } from './entries';
import { findOwnMoves, type OwnMoves } from './own-moves';
import { unpackMissing } from './packs';
import { type PuttingBack, putBack } from './put-back';
import { objectsOfSnapshot, workToGiveBack } from './set-aside';
import { withoutStashChange } from './stashes';
import type { Snapshot } from './state';
import { save, type Transaction } from './transaction';
import { removePartialFiles } from './write-files';

const commitByHand = /^commit(?: \((?:amend|initial)\))?: /;
const withoutHooks = { withoutHooks: true };

function keepOnBranch(lock: WriteLock, tip: string): Promise<void> {
  const name = `refs/heads/before-going-back-${shortId(tip)}`;
  return updateRefs(lock, [{ name, to: tip }], 'gitmanager: keep later commits', withoutHooks);
}

/** Aborting takes off the commits made by hand since Git stopped, so they get a branch. `start` is where it began. */
export async function rescueCommitsOfStop(
  lock: WriteLock,
  { operation, head }: Checkpoint,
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
async function forgetOperation(lock: WriteLock, { operation }: Checkpoint): Promise<void> {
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
  const [changed, hooked] = [new Set(changedPaths(snapshot)), new Set(snapshot.hooked)];
  const { work = [], untracked = [] } = Object.groupBy(
    snapshot.files.keys().filter((path) => !hooked.has(path)),
    (path) => (changed.has(path) ? 'work' : 'untracked'),
  );
  return {
    work,
    untracked: untracked.filter((path) => snapshot.files.get(path)?.kind !== 'absent'),
    spared: [],
  };
}

/** Someone has moved HEAD since. That stays, with whatever lies below it, and the work returns on top. */
async function onTopOfOthers(
  { repository, snapshot, stamps, watch }: Transaction,
  now: Checkpoint,
): Promise<PuttingBack> {
  const { work, untracked } = workIn(snapshot);
  const isGone = (path: string) => !watch || watch.resetsFiles || !stamps.has(path);
  const setAside = { work: work.filter(isGone), untracked: untracked.filter(isGone), spared: [] };
  return { ...(await workToGiveBack(repository, { ...snapshot, setAside }, now)), mayBeOwn: () => false };
}

async function toSnapshot(
  transaction: Transaction,
  now: Checkpoint,
  moves: OwnMoves,
  wasPaused: boolean,
): Promise<PuttingBack> {
  const { snapshot, entry, watch, stamps } = transaction;
  const { before: target, after } = await changeSince(transaction, now, moves, moves.isStopped);
  if (target.stashes) target.stashes = withoutStashChange(now.stashes, target.stashes, after.stashes ?? []);
  for (const [name, { isOvertaken }] of moves.refs)
    if (isOvertaken && name !== now.head.ref) target.refs.delete(name);

  if (watch) {
    const { work, untracked } = workIn(snapshot);
    // Work that was never taken off is as its owner wants it. What a hook did stays, as it would with Git.
    const changed = new Set(changedPaths(snapshot));
    const wasThere = (path: string) => stamps.has(path) && snapshot.files.get(path)?.kind !== 'absent';
    const wasDeleted = (path: string) =>
      !snapshot.setAside && !changed.has(path) && after.files.get(path)?.kind === 'absent';
    for (const path of watch.resetsFiles ? [] : [...work, ...untracked])
      if (wasThere(path) && !wasDeleted(path)) target.files.delete(path);
    for (const path of snapshot.hooked.filter(
      (each) => !work.includes(each) && !(moves.isStopped && now.staged.has(each)),
    )) {
      target.files.delete(path);
      if (!moves.isStopped && !target.head) target.index.delete(path);
    }
  }
  const spared = new Set(snapshot.setAside?.spared);
  return {
    target,
    mayBeOwn: (path) => !spared.has(path),
    overwritesEdits: wasPaused && moves.isStopped,
    async first() {
      if (!watch && moves.isStopped) await rescueCommitsOfStop(transaction, now, snapshot.head.commit);
      if (moves.isStopped || (entry.pause && !now.operation)) await forgetOperation(transaction, now);
    },
  };
}

/**
 * The moves that going back takes off. A person who finished a paused plan in a terminal and committed on top has
 * been shown those commits, so they come off with it; they get a branch.
 */
export async function movesToTakeBack(
  transaction: Transaction,
  now: Checkpoint,
  wasPaused: boolean,
): Promise<OwnMoves> {
  const moves = await findOwnMoves(transaction, now);
  const move = moves.refs.get(now.head.ref ?? '');
  if (!wasPaused || !move?.isOvertaken || !now.head.ref) return moves;
  const refs = new Map(moves.refs).set(now.head.ref, { ...move, to: now.head.commit });
  return { ...moves, refs, head: { ...moves.head, to: now.head }, isHeadOwn: true };
}

/** Takes back what a transaction has done, and nothing that others did. What that overwrites gets an entry of its own. */
export async function rollBack(transaction: Transaction, state: 'failed' | 'aborted'): Promise<Entry> {
  const { repository, snapshot, entry } = transaction;
  const wasPaused = entry.state === 'paused';
  await lookAgain(transaction);
  if (entry.state !== 'running') save(transaction, { state: 'running' });
  if (!transaction.watch) removePartialFiles(repository.root, snapshot.files.keys());
  await unpackMissing(repository, [entry.id], objectsOfSnapshot(snapshot));

  let stands = false;
  await putBack(transaction, msg`Kept while going back from: ${entry.summary}`, async (now) => {
    const moves = await movesToTakeBack(transaction, now, wasPaused);
    // Another operation has stopped here since, whose state is not ours to clear.
    const isOwn =
      moves.isHeadOwn && !(entry.pause && now.operation && !moves.isStopped && !transaction.watch);
    const movesHead = !isDeepStrictEqual(moves.head.from, moves.head.to);
    const touchesHead = movesHead || snapshot.files.size + snapshot.claims.staged.length > 0;
    stands = !isOwn && movesHead;
    if (!isOwn && touchesHead) return onTopOfOthers(transaction, now);
    if (movesHead && moves.refs.get(now.head.ref ?? '')?.isOvertaken && now.head.commit)
      await keepOnBranch(transaction, now.head.commit);
    return toSnapshot(transaction, now, moves, wasPaused);
  });
  return close(transaction, stands && state === 'aborted' ? 'done' : state);
}
