/*
 * A person or an agent may run Git while a transaction is running or paused, or after its process has died. A ref's
 * reflog says which command moved it, so it tells the transaction's own moves from theirs.
 */
import { isDeepStrictEqual } from 'node:util';
import { readReflog } from '../git/commands/reflog';
import type { ReflogEntry } from '../schemas/refs';
import type { RepositoryState } from './repository-state';
import { isStillStopped } from './stop';
import type { DeclaredChanges, Head } from './stored-state';
import type { Transaction } from './transaction';

/** The reflog messages that each Git command writes. A person may end a pause by running `git commit`. */
const reflogPatterns: Record<string, RegExp> = {
  rebase: /^(?:rebase\b|rewritten during rebase)/,
  merge: /^(?:merge |commit \(merge\): )/,
  'cherry-pick': /^(?:cherry-pick|commit \(cherry-pick\): )/,
  revert: /^(?:revert|commit: Revert )/,
  switch: /^(?:checkout|branch): /,
  branch: /^branch: /i,
  worktree: /^branch: /,
};
const commitPattern = /^commit(?: \(\w+\))?: (.*)/;
const mostReflogEntries = 10_000;

/** The part of one ref's movement that a transaction caused. `null` means that the ref does not exist. */
interface Move {
  from: string | null;
  to: string | null;
  /** Someone else moved the ref after the transaction's first move. */
  isMovedByOthers: boolean;
}

/** How a transaction has moved refs and HEAD, leaving out what anyone else did to them. */
export interface OwnMoves {
  refs: Map<string, Move>;
  head: { from: Head; to: Head };
  /** HEAD is still where the transaction left it. */
  isHeadOwn: boolean;
  /** A ref, or `HEAD`, that someone else moved after the transaction did. */
  refMovedByOthers: string | undefined;
  /** Git is still stopped in the merge, rebase or pick that the transaction began. */
  isStopped: boolean;
}

/** Says, for each reflog entry, whether it matches a command or commit that the transaction declared. */
function markOwnEntries(
  log: readonly ReflogEntry[],
  { commands, subjects }: DeclaredChanges,
  expected: string | null | undefined,
  succeeded: boolean,
): boolean[] {
  let commitsLeft = subjects.length;
  // A hook may have rewritten a subject. Our commit fails if another came first, so after a success it is ours anyway.
  const ignoresSubjects =
    succeeded &&
    (commitsLeft === 1 || commitsLeft === log.filter(({ action }) => commitPattern.test(action)).length);
  return log.map(({ id, action }) => {
    const subject = commitPattern.exec(action)?.[1];
    const mayBeOwnCommit = subject !== undefined && commitsLeft > 0;
    if (mayBeOwnCommit && (ignoresSubjects || subjects.some((own) => subject.includes(own)))) {
      commitsLeft--;
      return true;
    }
    if (action.startsWith('gitmanager: ') || (id === expected && commands.includes('reset'))) return true;
    return commands.some((name) => reflogPatterns[name]?.test(action));
  });
}

/** Works out how much of a ref's way from `original` to `current` is the transaction's. Returns `null` if none is. */
async function findOwnMove(
  { repository, snapshot: { declared }, live }: Transaction,
  name: string,
  [original, current]: [string | null, string | null],
  succeeded: boolean,
): Promise<Move | null> {
  const expected = name === 'HEAD' ? declared.head?.commit : declared.refs.get(name);
  const start = declared.resumedAt.get(name) ?? original;
  const [wasResumed, isNewRef] = [start !== original, original === null];
  const moveTo = (to: string | null, isMovedByOthers = false, from = original) =>
    to === from ? null : { from, to, isMovedByOthers };
  if (current === expected || current === start) return moveTo(current);
  if (current === null) return expected === undefined ? moveTo(null) : null;

  const newestFirst = await readReflog(repository, name, { limit: mostReflogEntries });
  // A tag has no reflog, and neither has any ref if reflogs are switched off.
  if (newestFirst.length === 0) return live || expected === undefined ? moveTo(current) : null;
  const startIndex = newestFirst.findIndex(({ id }) => id === start);
  const log = newestFirst.slice(0, startIndex === -1 ? undefined : startIndex).reverse();
  const isOwn = markOwnEntries(log, declared, expected, succeeded);

  // Once the transaction's process is gone, an entry that follows someone else's is never its own.
  const firstOwn = isOwn.indexOf(true);
  if (firstOwn === -1 || (firstOwn > 0 && !live && !isNewRef)) return moveTo(start, wasResumed);
  const firstOther = isOwn.indexOf(false, firstOwn);
  const lastOwn = live || firstOther === -1 ? isOwn.lastIndexOf(true) : firstOther - 1;
  const from = isNewRef || wasResumed ? original : (log[firstOwn - 1]?.id ?? original);
  return moveTo(log[lastOwn]?.id ?? current, firstOther !== -1, from);
}

/** Finds the moves of refs and of HEAD that a transaction has made so far. `succeeded` says that its work ended well. */
export async function findOwnMoves(
  transaction: Transaction,
  state: RepositoryState,
  succeeded = false,
): Promise<OwnMoves> {
  const { repository, entry, snapshot, live } = transaction;
  const isStopped = await isStillStopped(repository, entry, state.operation);
  const refs = new Map<string, Move>();
  for (const [name, from] of snapshot.refs) {
    const to = state.refs.get(name) ?? null;
    if (to === from) continue;
    // What a person commits while Git is stopped becomes part of the operation, to be continued or aborted with it.
    const move =
      isStopped && name === state.head.ref
        ? { from, to, isMovedByOthers: false }
        : await findOwnMove(transaction, name, [from, to], succeeded);
    if (move) refs.set(name, move);
  }
  let refMovedByOthers = [...refs].find(([, { isMovedByOthers }]) => isMovedByOthers)?.[0];

  /** An attached HEAD is at whatever commit its branch's own move begins or ends. */
  const followBranch = (head: Head, side: 'from' | 'to'): Head => {
    const move = head.ref && refs.get(head.ref);
    return move ? { ref: head.ref, commit: move[side] } : head;
  };
  const [original, planned] = [snapshot.head, snapshot.declared.head];
  const hasSwitchedAsPlanned = planned && planned.ref !== original.ref && planned.ref === state.head.ref;
  let to = followBranch(original, 'to');
  if (isStopped || (entry.kind === 'step' && live)) to = state.head;
  else if (hasSwitchedAsPlanned) to = followBranch(planned, 'to');
  else if (!original.ref && !state.head.ref) {
    const move = await findOwnMove(transaction, 'HEAD', [original.commit, state.head.commit], succeeded);
    if (move) to = { ref: null, commit: move.to };
    if (move?.isMovedByOthers) refMovedByOthers = 'HEAD';
  }
  const head = { from: followBranch(original, 'from'), to };
  return { refs, head, isHeadOwn: isDeepStrictEqual(to, state.head), refMovedByOthers, isStopped };
}
