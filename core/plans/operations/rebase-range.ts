import { listCommits } from '../../git/log';
import { listEquivalentCommits } from '../../git/rev-list';
import type { Commit } from '../../schemas/git';
import { requireCommit, type Stage } from '../rehearsal';

/** A stretch of history with no merge or fork inside it. A merge is a segment by itself. */
export type Segment = Commit[];

/** The commits that a rebase replays. */
export interface RebaseRange {
  head: string;
  onto: string;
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

/** `abandoned` is a commit whose history is left behind, although `onto` lacks it. */
export async function readRebaseRange(
  { repository, now, signal }: Stage,
  onto: string,
  abandoned: string | null = null,
): Promise<RebaseRange> {
  const head = requireCommit(now);
  const selection = ['--topo-order', '--reverse', head, `^${onto}`, ...(abandoned ? [`^${abandoned}`] : [])];
  const [commits, upstream] = await Promise.all([
    listCommits(repository, selection, { signal }),
    listEquivalentCommits(repository, onto, head, signal),
  ]);
  const branches = new Map<string, string[]>();
  for (const [ref, id] of now.refs) {
    // A branch at the very tip is not part of a stack. It is how people keep a backup.
    if (!ref.startsWith('refs/heads/') || id === head || now.inUse.has(ref)) continue;
    branches.set(id, [...(branches.get(id) ?? []), ref]);
  }
  return { head, onto, commits, segments: splitSegments(commits), upstream, branches };
}
