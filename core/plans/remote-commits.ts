import { readIdentity } from '../git/commands/identity';
import { readReflog } from '../git/commands/reflog';
import { distinctIds, listCommitIds, listEquivalentCommits } from '../git/commands/rev-list';
import { readText } from '../git/run';
import { type RepositoryContext, remoteTrackingTips } from '../journal/repository-state';
import { type Message, msg } from '../schemas/message';
import type { ReflogEntry } from '../schemas/refs';

interface AuthoredCommit {
  id: string;
  isMerge: boolean;
  author: string;
  email: string;
  /** Set if someone other than the author made this version of it, as by amending. */
  otherCommitter: string | null;
  /** The author's address and time, which an amend, a rebase and a cherry-pick all preserve. */
  authorStamp: string;
  subject: string;
  committedAt: number;
}

/** The commits that a remote branch has and the current branch lacks, sorted by whose work they are. */
export interface RemoteCommits {
  /** The subjects, by id, of those that the current branch has a copy of. */
  copied: Map<string, string>;
  /** Other people's work, or the user's from another clone, which the branch has no copy of. Oldest first. */
  others: (AuthoredCommit & { neverHad: boolean })[];
  /** Some are the branch's own earlier commits, so merging or rebasing would bring them in a second time. */
  rewritten: boolean;
}

async function listAuthoredCommits(
  { repository, signal }: RepositoryContext,
  tip: string,
  without: string,
): Promise<AuthoredCommit[]> {
  const format = '--format=%H%x00%P%x00%aN%x00%ae%x00%at%x00%ct%x00%cN%x00%ce%x00%s';
  const args = ['rev-list', '--no-commit-header', '--topo-order', '--reverse', format, tip, `^${without}`];
  const lines = (await readText(repository, args, { signal, paths: [] })).split('\n').filter(Boolean);
  return lines.map((line) => {
    const [id = '', parents = '', author = '', email = '', time, committed, ...rest] = line.split('\0');
    const [committer = '', committerEmail, subject = ''] = rest;
    const authorStamp = `${email} ${time}`;
    return {
      id,
      isMerge: parents.includes(' '),
      author,
      email,
      otherCommitter: committerEmail === email ? null : committer,
      authorStamp,
      subject,
      committedAt: Number(committed),
    };
  });
}

/** Reads from the reflogs which commits the current branch has been at, and which were pushed from this clone. */
export async function readBranchReflogs(
  { repository, state, signal }: RepositoryContext,
  trackingRef: string | null,
) {
  const [branch, tracking] = await Promise.all([
    readReflog(repository, state.head.ref ?? 'HEAD', { signal }),
    trackingRef ? readReflog(repository, trackingRef, { signal }) : [],
  ]);
  const pushed = tracking.filter(({ action }) => action === 'update by push').map(({ id }) => id);
  return {
    branch,
    pushed,
    formerTips: distinctIds([state.head.commit, ...branch.map(({ id }) => id), ...pushed]),
  };
}

/**
 * Finds the incoming commits that have a local copy with another subject. Several commits can be written in the
 * same second, so each copy counts once, and a commit that is newly written or already on a remote is not a copy.
 */
async function findReworded(
  { repository, state, signal }: RepositoryContext,
  sides: {
    head: string;
    tip: string;
    incoming: AuthoredCommit[];
    outgoing: AuthoredCommit[];
    reflog: ReflogEntry[];
  },
): Promise<Set<string>> {
  const { head, tip, incoming, outgoing, reflog } = sides;
  const unmatched = (commits: AuthoredCommit[], others: AuthoredCommit[]) => {
    const known = new Set(others.map(({ authorStamp, subject }) => `${authorStamp} ${subject}`));
    return commits.filter(({ authorStamp, subject }) => !known.has(`${authorStamp} ${subject}`));
  };
  const remote = remoteTrackingTips(state);
  const unpushed = new Set(await listCommitIds(repository, { tips: [head], without: remote }, signal));
  for (const { id, action } of reflog) if (action.startsWith('commit:')) unpushed.delete(id);
  const copies = Map.groupBy(
    unmatched(outgoing, incoming).filter(({ id, isMerge }) => !isMerge && unpushed.has(id)),
    ({ authorStamp }) => authorStamp,
  );
  if (copies.size === 0) return new Set();
  const samePatch = await listEquivalentCommits(repository, head, tip, signal);
  const likeliestFirst = unmatched(incoming, outgoing).sort(
    (one, other) => Number(samePatch.has(other.id)) - Number(samePatch.has(one.id)),
  );
  return new Set(
    likeliestFirst.flatMap(({ id, authorStamp }) => (copies.get(authorStamp)?.pop() ? [id] : [])),
  );
}

/** Sorts the commits that only the remote branch has into the user's own earlier versions and others' work. */
export async function classifyRemoteCommits(
  context: RepositoryContext,
  head: string,
  remote: { ref: string; commit: string },
): Promise<RemoteCommits> {
  const { repository, signal } = context;
  const [incoming, outgoing, reflogs, user] = await Promise.all([
    listAuthoredCommits(context, remote.commit, head),
    listAuthoredCommits(context, head, remote.commit),
    readBranchReflogs(context, remote.ref),
    readIdentity(repository),
  ]);
  const beyond = async (without: readonly string[]) =>
    new Set(await listCommitIds(repository, { tips: [remote.commit], without: [head, ...without] }, signal));
  const [neverOnBranch, neverPushed] = await Promise.all([
    beyond(reflogs.formerTips),
    beyond(reflogs.pushed),
  ]);
  const byAuthorStamp = Map.groupBy(outgoing, ({ authorStamp }) => authorStamp);
  const possibleCopies = (commit: AuthoredCommit) =>
    (byAuthorStamp.get(commit.authorStamp) ?? []).filter(({ subject }) => subject === commit.subject);
  const samePatch = incoming.some(
    (commit) => neverOnBranch.has(commit.id) && possibleCopies(commit).length > 0,
  )
    ? await listEquivalentCommits(repository, head, remote.commit, signal)
    : new Set<string>();
  // A pick whose conflict was resolved has another patch, and only the reflog says what it was.
  const wasPicked = ({ subject, committedAt }: AuthoredCommit) =>
    reflogs.branch.some(
      (entry) =>
        /^(?:cherry-pick|commit \(cherry-pick\)):/.test(entry.action) &&
        entry.subject === subject &&
        Date.parse(entry.date) >= committedAt * 1000,
    );

  const reworded = await findReworded(context, {
    head,
    tip: remote.commit,
    incoming,
    outgoing,
    reflog: reflogs.branch,
  });

  const result: RemoteCommits = { copied: new Map(), others: [], rewritten: false };
  for (const commit of incoming) {
    const neverHad = neverOnBranch.has(commit.id);
    const isCopied = neverHad
      ? possibleCopies(commit).length > 0 && (samePatch.has(commit.id) || wasPicked(commit))
      : possibleCopies(commit).length > 0 || reworded.has(commit.id);
    // A commit by the user that was on this branch and has no copy was squashed or dropped on purpose.
    const isOwn =
      !neverHad &&
      (isCopied || (commit.email === user?.email && (result.rewritten || !neverPushed.has(commit.id))));
    if (isCopied) result.copied.set(commit.id, commit.subject);
    else if (!isOwn) {
      // The user's own name would make someone else's amendment look like an old copy.
      const author = (neverHad && commit.email === user?.email && commit.otherCommitter) || commit.author;
      result.others.push({ ...commit, author, neverHad });
    }
    // Once the reflog has expired, the later copy tells which side rewrote one of the user's commits.
    const isNewerHere =
      isCopied &&
      commit.email === user?.email &&
      !wasPicked(commit) &&
      possibleCopies(commit).some((copy) => copy.committedAt > commit.committedAt);
    if (outgoing.length > 0 && (isOwn || isNewerHere)) result.rewritten = true;
  }
  return result;
}

/** Lists the commits of others that can be cherry-picked, which leaves out merges. */
export function commitsToTake({ others }: RemoteCommits): string[] {
  return others.filter(({ isMerge }) => !isMerge).map(({ id }) => id);
}

/** Says whose work a forced push removes, in a sentence for each author. */
export function describeRemovedWork({ others }: RemoteCommits): Message[] {
  return [true, false].flatMap((neverHad) => {
    const group = others.filter((commit) => commit.neverHad === neverHad);
    return [...Map.groupBy(group, ({ author }) => author)].map(([author, { length }]) => {
      if (neverHad) {
        return length === 1
          ? msg`This removes 1 commit by ${author} that you never had.`
          : msg`This removes ${length} commits by ${author} that you never had.`;
      }
      return length === 1
        ? msg`This removes 1 commit by ${author} that you no longer have.`
        : msg`This removes ${length} commits by ${author} that you no longer have.`;
    });
  });
}
