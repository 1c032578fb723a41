import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listCommits } from '../../git/log';
import type { Repository } from '../../git/repository';
import { distinctIds, listEquivalentCommits } from '../../git/rev-list';
import { resolveCommit } from '../../git/rev-parse';
import { requireCommit } from '../../journal/preconditions';
import type { Commit } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { Stage } from '../rehearsal';

/** A stretch of history with no merge or fork inside it. A merge is a segment by itself. */
export type Segment = Commit[];

/** The commits that a rebase replays. */
export interface RebaseRange {
  head: string;
  /** `null` replays the whole history, from its root commit. */
  onto: string | null;
  /** Parents first. */
  commits: Commit[];
  segments: Segment[];
  /** Their patch is in `onto` already. */
  upstream: Set<string>;
  /** The other local branches that point at each commit. */
  branches: Map<string, string[]>;
}

export function isMerge({ parents }: { parents: readonly string[] }): boolean {
  return parents.length > 1;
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

/** In a shallow clone the oldest commit only seems to be the root, and replaying it would cut off the rest. */
function requireWholeHistory({ commonDir }: Repository): void {
  if (!existsSync(join(commonDir, 'shallow'))) return;
  throw new Refusal(
    'invalid_state',
    msg`This clone is shallow, so its oldest commit may not be the root.`,
    msg`Fetch the rest of its history with "git fetch --unshallow", or start from a later commit.`,
  );
}

export interface RangeLimits {
  /** A commit whose history is left behind, although the new base lacks it. */
  abandoned?: string | null;
  /** Leaves merges out and replays the rest in one line, as `git pull --rebase` does. */
  flatten?: boolean;
}

function inOneLine(commits: readonly Commit[], onto: string): Commit[] {
  const line = commits.filter((commit) => !isMerge(commit));
  return line.map((commit, index) => ({ ...commit, parents: [line[index - 1]?.id ?? onto] }));
}

export async function readRebaseRange(
  { repository, now, signal }: Stage,
  revision: string | null,
  { abandoned, flatten }: RangeLimits = {},
): Promise<RebaseRange> {
  const head = requireCommit(now);
  if (revision === null) requireWholeHistory(repository);
  const onto = revision === null ? null : await resolveCommit(repository, revision, signal);
  const selection = [
    '--topo-order',
    '--reverse',
    head,
    ...distinctIds([onto, abandoned]).map((id) => `^${id}`),
  ];
  const [listed, upstream] = await Promise.all([
    listCommits(repository, selection, { signal }),
    onto ? listEquivalentCommits(repository, onto, head, signal) : new Set<string>(),
  ]);
  const commits = flatten && onto && listed.some(isMerge) ? inOneLine(listed, onto) : listed;
  const branches = new Map<string, string[]>();
  for (const [ref, id] of now.refs) {
    // A branch at the very tip is not part of a stack. It is how people keep a backup.
    if (!ref.startsWith('refs/heads/') || id === head || now.inUse.has(ref)) continue;
    branches.set(id, [...(branches.get(id) ?? []), ref]);
  }
  return { head, onto, commits, segments: splitSegments(commits), upstream, branches };
}
