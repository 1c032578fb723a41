/*
 * A person or an agent may use Git while a transaction runs, lies paused, or after its process has died. Each
 * ref's log says which command moved it, and so which moves are the transaction's own.
 */
import { isDeepStrictEqual } from 'node:util';
import { readReflog } from '../git/commands/reflog';
import type { Repository } from '../git/repository';
import type { ReflogEntry } from '../schemas/refs';
import type { Checkpoint } from './checkpoint';
import type { Claims, Head } from './state';
import { isStillStopped } from './stop';
import type { Transaction } from './transaction';

/** How each command begins its lines in a reflog. A person may end a pause by committing. */
const logLines: Record<string, RegExp> = {
  rebase: /^(?:rebase\b|rewritten during rebase)/,
  merge: /^(?:merge |commit \(merge\): )/,
  'cherry-pick': /^(?:cherry-pick|commit \(cherry-pick\): )/,
  revert: /^(?:revert|commit: Revert )/,
  switch: /^(?:checkout|branch): /,
  branch: /^branch: /i,
  worktree: /^branch: /,
};
const commitLine = /^commit(?: \(\w+\))?: (.*)/;
const longestLog = 10_000;

interface Move {
  from: string | null;
  to: string | null;
  /** Someone else moved the ref after the transaction first had. */
  isOvertaken: boolean;
}

export interface OwnMoves {
  refs: Map<string, Move>;
  head: { from: Head; to: Head };
  /** HEAD is where the transaction left it. */
  isHeadOwn: boolean;
  overtakenIn: string | undefined;
  isStopped: boolean;
}

interface Circumstances {
  /** This process has watched it since it began, or since its pause. */
  isWatched: boolean;
  /** Its work ended without a failure. */
  succeeded: boolean;
}

function ownLines(
  log: readonly ReflogEntry[],
  { commands, subjects }: Claims,
  expected: string | null | undefined,
  succeeded: boolean,
): boolean[] {
  let commitsLeft = subjects.length;
  const areAllOwn =
    succeeded &&
    (commitsLeft === 1 || commitsLeft === log.filter(({ action }) => commitLine.test(action)).length);
  return log.map(({ id, action }) => {
    const subject = commitLine.exec(action)?.[1];
    if (subject !== undefined && commitsLeft > 0) {
      // A hook may have rewritten the message. A commit fails if another came first, so after a success it is ours.
      const isOwn = subjects.some((own) => subject.includes(own)) || areAllOwn;
      if (isOwn) commitsLeft--;
      if (isOwn) return true;
    }
    if (action.startsWith('gitmanager: ') || (id === expected && commands.includes('reset'))) return true;
    return commands.some((name) => logLines[name]?.test(action));
  });
}

async function readMove(
  repository: Repository,
  name: string,
  [then, current]: [string | null, string | null],
  claims: Claims,
  { isWatched, succeeded }: Circumstances,
): Promise<Move | null> {
  const expected = name === 'HEAD' ? claims.head?.commit : claims.refs.get(name);
  const start = claims.adopted.get(name) ?? then;
  const upTo = (to: string | null, isOvertaken = false, from = then) =>
    to === from ? null : { from, to, isOvertaken };
  if (current === expected || current === start) return upTo(current);
  if (current === null) return expected === undefined ? upTo(null) : null;

  const newestFirst = await readReflog(repository, name, { limit: longestLog });
  // Tags have no log, and neither has any ref where logs are switched off.
  if (newestFirst.length === 0) return isWatched || expected === undefined ? upTo(current) : null;
  const end = newestFirst.findIndex(({ id }) => id === start);
  const log = newestFirst.slice(0, end === -1 ? undefined : end).reverse();
  const own = ownLines(log, claims, expected, succeeded);
  const first = own.indexOf(true);
  if (first === -1 || (first > 0 && !isWatched && then !== null)) return upTo(start, start !== then);
  // Once its process is gone, whatever follows another's move is not its own, whatever it is called.
  const next = own.indexOf(false, first);
  const last = isWatched || next === -1 ? own.lastIndexOf(true) : next - 1;
  const from = then === null || start !== then ? then : (log[first - 1]?.id ?? then);
  return upTo(log[last]?.id ?? current, next !== -1, from);
}

/** The moves of refs and of HEAD that a transaction has made so far. */
export async function findOwnMoves(
  { repository, entry, snapshot, watch }: Transaction,
  now: Checkpoint,
  succeeded = false,
): Promise<OwnMoves> {
  const { claims, head: then } = snapshot;
  const circumstances = { isWatched: watch !== null, succeeded };
  // Going on with a stop, or aborting it, takes along what was committed by hand meanwhile.
  const isStopped = await isStillStopped(repository, entry, now.operation);
  const refs = new Map<string, Move>();
  for (const [name, from] of snapshot.refs) {
    const to = now.refs.get(name) ?? null;
    if (to === from) continue;
    const isInStop = isStopped && name === now.head.ref;
    const move = isInStop
      ? { from, to, isOvertaken: false }
      : await readMove(repository, name, [from, to], claims, circumstances);
    if (move) refs.set(name, move);
  }

  const onRef = (ref: string, side: 'from' | 'to', otherwise: string | null): Head => {
    const move = refs.get(ref);
    return { ref, commit: move ? move[side] : otherwise };
  };
  const from = then.ref ? onRef(then.ref, 'from', then.commit) : then;
  let to = then.ref ? onRef(then.ref, 'to', then.commit) : then;
  let overtakenIn = [...refs].find(([, { isOvertaken }]) => isOvertaken)?.[0];
  const { head: planned } = claims;
  if (isStopped || (entry.kind === 'step' && watch)) to = now.head;
  else if (planned && planned.ref !== then.ref && planned.ref === now.head.ref)
    to = planned.ref ? onRef(planned.ref, 'to', planned.commit) : planned;
  else if (!then.ref && !now.head.ref) {
    const move = await readMove(repository, 'HEAD', [then.commit, now.head.commit], claims, circumstances);
    if (move) to = { ref: null, commit: move.to };
    if (move?.isOvertaken) overtakenIn = 'HEAD';
  }
  return { refs, head: { from, to }, isHeadOwn: isDeepStrictEqual(to, now.head), overtakenIn, isStopped };
}
