import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listCommitsByIds } from '../../git/commands/log';
import { findMergeBase } from '../../git/commands/merge-base';
import { distinctIds, listEquivalentCommits } from '../../git/commands/rev-list';
import { resolveCommit } from '../../git/commands/rev-parse';
import type { Repository } from '../../git/repository';
import { requireCommit } from '../../journal/preconditions';
import type { RepositoryContext } from '../../journal/repository-state';
import type { Commit } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { MergeHandling, RebaseSettings } from './rebase-settings';

/** A stretch of history with no merge or fork inside it. A merge is a segment by itself. */
export type Segment = Commit[];

/** The commits that a rebase replays. */
export interface RebaseRange {
  head: string;
  /** `null` replays the whole history, from its root commit. */
  onto: string | null;
  /** Parents first. This includes flattened merges, which are in no segment. */
  commits: Commit[];
  segments: Segment[];
  merges: MergeHandling;
  autosquash: boolean;
  /** The commit below the range, following first parents from HEAD. */
  firstParentBase: string | null;
  /** The root commit, if the range's first parents go all the way down to it. */
  firstParentRoot: string | null;
  /** The commits outside the range that `onto` replaces as a parent. */
  replaced: Set<string>;
  /** The commits whose patch `onto` already has. */
  upstream: Set<string>;
  /** The other local branches that point at each commit, and can move with it. */
  branches: Map<string, string[]>;
}

/** The branch whose commits are replayed, without those that `below` reach. */
interface RebasedBranch {
  ref: string | null;
  commit: string;
  below?: readonly string[];
}

export function isMerge({ parents }: { parents: readonly string[] }): boolean {
  return parents.length > 1;
}

/** Lists a commit and its first parents, as far as `commits` has them. */
function firstParents(commits: ReadonlyMap<string, Commit>, tip: string): Commit[] {
  const line: Commit[] = [];
  for (let commit = commits.get(tip); commit; commit = commits.get(commit.parents[0] ?? ''))
    line.push(commit);
  return line;
}

/**
 * Orders commits as Git replays them, each merged branch before its merge. That decides which conflict comes first.
 */
function inReplayOrder(commits: readonly Commit[], head: string): Commit[] {
  const waiting = new Map(commits.map((commit) => [commit.id, commit]));
  return [...commits.flatMap(({ parents }) => parents.slice(1)), head].flatMap((tip) => {
    const line = firstParents(waiting, tip).reverse();
    for (const { id } of line) waiting.delete(id);
    return line;
  });
}

function splitSegments(commits: readonly Commit[]): Segment[] {
  const children = Map.groupBy(
    commits.flatMap(({ parents }) => parents),
    (id) => id,
  );
  const segments: Segment[] = [];
  for (const [index, commit] of commits.entries()) {
    const previous = commits[index - 1];
    const follows = previous && commit.parents[0] === previous.id && children.get(previous.id)?.length === 1;
    if (follows && !isMerge(commit) && !isMerge(previous)) segments.at(-1)?.push(commit);
    else segments.push([commit]);
  }
  return segments;
}

/** Refuses in a shallow clone, whose oldest commit only seems to be the root. Replaying it would cut off the rest. */
function requireWholeHistory({ commonDir }: Repository): void {
  if (!existsSync(join(commonDir, 'shallow'))) return;
  throw new Refusal(
    'invalid_state',
    msg`This clone is shallow, so its oldest commit may not be the root.`,
    msg`Fetch the rest of its history with "git fetch --unshallow", or start from a later commit.`,
  );
}

export async function readRebaseRange(
  { repository, state, signal }: RepositoryContext,
  revision: string | null,
  settings: RebaseSettings,
  { ref: own, commit: head, below = [] }: RebasedBranch = {
    ref: state.head.ref,
    commit: requireCommit(state),
  },
): Promise<RebaseRange> {
  const { movesBranchesAtTip, forkPoint, autosquash } = settings;
  if (revision === null && !forkPoint) requireWholeHistory(repository);
  const onto = revision === null ? null : await resolveCommit(repository, revision, signal);
  const range = [head, ...distinctIds([onto, forkPoint, ...below]).map((id) => `^${id}`)];
  const [commits, upstream] = await Promise.all([
    listCommitsByIds(repository, ['--topo-order', '--reverse'], range, signal),
    onto ? listEquivalentCommits(repository, forkPoint ?? onto, head, signal) : new Set<string>(),
  ]);
  const branches = new Map<string, string[]>();
  for (const [ref, id] of state.refs) {
    const stays =
      ref === own || ref === state.head.ref || state.inUse.has(ref) || (id === head && !movesBranchesAtTip);
    if (ref.startsWith('refs/heads/') && !stays) branches.set(id, [...(branches.get(id) ?? []), ref]);
  }
  const oldest = firstParents(new Map(commits.map((commit) => [commit.id, commit])), head).at(-1);
  const firstParentBase = oldest ? (oldest.parents[0] ?? null) : head;
  const ids = new Set(commits.map(({ id }) => id));
  const mergesOwnWork = commits.some(({ parents }) => parents.slice(1).some((id) => ids.has(id)));
  // A merge of the new base itself has nothing left to merge.
  const merges = settings.merges === 'keep' && !mergesOwnWork ? 'flatten' : settings.merges;
  const keepsMerges = merges !== 'flatten' && commits.some(isMerge);
  const fork =
    keepsMerges && onto ? (forkPoint ?? (await findMergeBase(repository, onto, head, signal))) : null;
  const segments = keepsMerges
    ? splitSegments(inReplayOrder(commits, head))
    : [commits.filter((commit) => !isMerge(commit))];
  return {
    ...{ head, onto, commits, segments, firstParentBase, upstream, branches, merges, autosquash },
    firstParentRoot: oldest && !firstParentBase ? oldest.id : null,
    replaced: new Set(distinctIds([fork, merges === 'keep' ? firstParentBase : null])),
  };
}
