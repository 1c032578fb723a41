import type { Commit } from '../../core/schemas/git';

type Span = { from: string | null; to: string };

/** The commits of a span: its last one, and first parents back to where it begins. */
export function commitsIn(commits: readonly Commit[], { from, to }: Span): Commit[] {
  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  const found: Commit[] = [];
  for (let commit = byId.get(to); commit && commit.id !== from; commit = byId.get(commit.parents[0] ?? ''))
    found.push(commit);
  return found;
}

/** The span from one commit to a later one. If the later one does not follow from it, it is taken alone. */
export function spanOf(commits: readonly Commit[], first: Commit, last: Commit): Span {
  const span = { from: first.parents[0] ?? null, to: last.id };
  return commitsIn(commits, span).at(-1) === first ? span : { from: last.parents[0] ?? null, to: last.id };
}
