import { listCommitIds } from '../git/commands/rev-list';
import { readText } from '../git/run';
import type { RepositoryContext } from '../journal/repository-state';
import { refLabel } from '../schemas/git';
import { isSentence, type Message, msg } from '../schemas/message';
import { listInSentence } from './names';
import { headLabel, type Rehearsal } from './rehearsal';

function branchesStay(branch: string, names: string): Message {
  return msg`These branches stay on the old commits, and ${branch} gets copies of those: ${names}.`;
}

function onlyHeadChanges(names: string): Message {
  return msg`HEAD is detached, so the new commits will be on no branch. These branches keep the old ones: ${names}.`;
}

export function branchesFollow(names: string): Message {
  return msg`These branches move with their commits: ${names}.`;
}

function isLike(message: Message, model: Message): boolean {
  return isSentence(message) && isSentence(model) && message.messageId === model.messageId;
}

/** Whether a warning says that branches above stay behind, which a restack mends. */
export function callsForRestack(warning: Message): boolean {
  return isLike(warning, branchesStay('', ''));
}

/** Whether a warning only says what becomes of the other branches of a stack. */
export function isAboutStack(warning: Message): boolean {
  return callsForRestack(warning) || isLike(warning, branchesFollow(''));
}

async function tagsOn(
  { repository, state, signal }: RepositoryContext,
  commits: ReadonlySet<string>,
): Promise<string[]> {
  if (!state.refs.keys().some((ref) => ref.startsWith('refs/tags/'))) return [];
  const listed = await readText(repository, ['show-ref', '--tags', '--dereference'], { signal, expect: [1] });
  return listed.split('\n').flatMap((line) => {
    const [id = '', ref = ''] = line.split(' ');
    return commits.has(id) ? refLabel(ref.replace(/\^\{\}$/, '')) : [];
  });
}

/** Lists the local branches that do not move and that contain a commit which leaves the current branch. */
async function branchesContaining(
  { repository, state, signal }: RepositoryContext,
  { refs, leavesBranches = [], otherBranch, head = otherBranch }: Rehearsal,
  leaving: ReadonlySet<string>,
): Promise<string[]> {
  const staying = [...state.refs].filter(
    ([ref]) => ref.startsWith('refs/heads/') && !refs?.has(ref) && !leavesBranches.includes(ref),
  );
  const range = {
    tips: staying.map(([, id]) => id),
    without: head?.commit ? [head.commit] : [],
    flags: ['--reverse', '--parents'],
  };
  const descendants = new Set(leaving);
  for (const line of await listCommitIds(repository, range, signal)) {
    const [id = '', ...parents] = line.split(' ');
    if (parents.some((parent) => descendants.has(parent))) descendants.add(id);
  }
  return staying.filter(([, id]) => descendants.has(id)).map(([ref]) => ref);
}

/** Warns of the tags and branches that stay on the commits which a plan takes off the current branch. */
export async function warnOfRefsLeftBehind(
  context: RepositoryContext,
  rehearsal: Rehearsal,
  ids: readonly string[],
): Promise<Message[]> {
  const { state } = context;
  if (ids.length === 0) return [];
  const leaving = new Set(ids);
  const copied = ids.filter((id) => rehearsal.simulated?.copied.has(id));
  // A branch that moves to another base leaves the one that it built on, as it was asked to.
  const rewritten = rehearsal.editsInPlace ? leaving : new Set(copied);
  const [tags, branches] = await Promise.all([
    tagsOn(context, leaving),
    copied.length > 0 ? branchesContaining(context, rehearsal, rewritten) : [],
  ]);
  const branch = headLabel({ head: rehearsal.otherBranch ?? state.head });
  const free = branches.filter((ref) => !state.inUse.has(ref)).map(refLabel);
  const [names, isDetached] = [listInSentence(free), !(rehearsal.otherBranch ?? state.head).ref];
  return [
    ...(tags.length > 0
      ? [
          msg`These tags stay on the old commits, which ${branch} will no longer have: ${listInSentence(tags)}.`,
        ]
      : []),
    ...(free.length > 0 ? [isDetached ? onlyHeadChanges(names) : branchesStay(branch, names)] : []),
    ...branches.flatMap((ref) => {
      const worktree = state.inUse.get(ref);
      return worktree
        ? msg`${refLabel(ref)} is checked out in another working tree, ${worktree}, so it stays on the old commits, and ${branch} gets copies of those.`
        : [];
    }),
  ];
}
