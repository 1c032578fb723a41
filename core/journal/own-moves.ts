/*
 * A person or an agent may use Git while a transaction runs, lies paused, or after its process has died. Each
 * ref's log says which command moved it, and so which moves are the transaction's own.
 */
import { isDeepStrictEqual } from 'node:util';
import { readReflog } from '../git/commands/reflog';
import type { Repository } from '../git/repository';
import type { ReflogEntry } from '../schemas/refs';
import type { RepositoryState } from './repository-state';
import { isStillStopped } from './stop';
import type { DeclaredChanges, Head } from './stored-state';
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
  isMovedByOthers: boolean;
}

export interface OwnMoves {
  refs: Map<string, Move>;
  head: { from: Head; to: Head };
  /** HEAD is where the transaction left it. */
  isHeadOwn: boolean;
  refMovedByOthers: string | undefined;
  isStopped: boolean;
}

interface Circumstances {
  /** This process has watched it since it began, or since its pause. */
  isLive: boolean;
  /** Its work ended without a failure. */
  succeeded: boolean;
}

function ownLines(
  log: readonly ReflogEntry[],
  { commands, subjects }: DeclaredChanges,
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
  declared: DeclaredChanges,
  { isLive, succeeded }: Circumstances,
): Promise<Move | null> {
  const expected = name === 'HEAD' ? declared.head?.commit : declared.refs.get(name);
  const start = declared.resumedAt.get(name) ?? then;
  const upTo = (to: string | null, isMovedByOthers = false, from = then) =>
    to === from ? null : { from, to, isMovedByOthers };
  if (current === expected || current === start) return upTo(current);
  if (current === null) return expected === undefined ? upTo(null) : null;

  const newestFirst = await readReflog(repository, name, { limit: longestLog });
  // Tags have no log, and neither has any ref where logs are switched off.
  if (newestFirst.length === 0) return isLive || expected === undefined ? upTo(current) : null;
  const end = newestFirst.findIndex(({ id }) => id === start);
  const log = newestFirst.slice(0, end === -1 ? undefined : end).reverse();
  const own = ownLines(log, declared, expected, succeeded);
  const first = own.indexOf(true);
  if (first === -1 || (first > 0 && !isLive && then !== null)) return upTo(start, start !== then);
  // Once its process is gone, whatever follows another's move is not its own, whatever it is called.
  const next = own.indexOf(false, first);
  const last = isLive || next === -1 ? own.lastIndexOf(true) : next - 1;
  const from = then === null || start !== then ? then : (log[first - 1]?.id ?? then);
  return upTo(log[last]?.id ?? current, next !== -1, from);
}

/** The moves of refs and of HEAD that a transaction has made so far. */
export async function findOwnMoves(
  { repository, entry, snapshot, live }: Transaction,
  state: RepositoryState,
  succeeded = false,
): Promise<OwnMoves> {
  const { declared, head: then } = snapshot;
  const circumstances = { isLive: live !== null, succeeded };
  // Going on with a stop, or aborting it, takes along what was committed by hand meanwhile.
  const isStopped = await isStillStopped(repository, entry, state.operation);
  const refs = new Map<string, Move>();
  for (const [name, from] of snapshot.refs) {
    const to = state.refs.get(name) ?? null;
    if (to === from) continue;
    const isInStop = isStopped && name === state.head.ref;
    const move = isInStop
      ? { from, to, isMovedByOthers: false }
      : await readMove(repository, name, [from, to], declared, circumstances);
    if (move) refs.set(name, move);
  }

  const onRef = (ref: string, side: 'from' | 'to', otherwise: string | null): Head => {
    const move = refs.get(ref);
    return { ref, commit: move ? move[side] : otherwise };
  };
  const from = then.ref ? onRef(then.ref, 'from', then.commit) : then;
  let to = then.ref ? onRef(then.ref, 'to', then.commit) : then;
  let refMovedByOthers = [...refs].find(([, { isMovedByOthers }]) => isMovedByOthers)?.[0];
  const { head: planned } = declared;
  if (isStopped || (entry.kind === 'step' && live)) to = state.head;
  else if (planned && planned.ref !== then.ref && planned.ref === state.head.ref)
    to = planned.ref ? onRef(planned.ref, 'to', planned.commit) : planned;
  else if (!then.ref && !state.head.ref) {
    const move = await readMove(
      repository,
      'HEAD',
      [then.commit, state.head.commit],
      declared,
      circumstances,
    );
    if (move) to = { ref: null, commit: move.to };
    if (move?.isMovedByOthers) refMovedByOthers = 'HEAD';
  }
  return {
    refs,
    head: { from, to },
    isHeadOwn: isDeepStrictEqual(to, state.head),
    refMovedByOthers,
    isStopped,
  };
}
