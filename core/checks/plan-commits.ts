import { buildTrees } from '../git/commands/build-trees';
import { diffTrees } from '../git/commands/diff-tree';
import { distinctIds, listCommitIds, readCommitParts } from '../git/commands/rev-list';
import { ScratchCommits } from '../git/merging/scratch-commits';
import { requireCommit } from '../journal/preconditions';
import type { RepositoryContext } from '../journal/repository-state';
import { subjectOf } from '../plans/names';
import type { Rehearsal } from '../plans/rehearsal';

/** A plan that only writes files makes no commit, so its files are laid over those of HEAD. */
async function commitOfFiles({ repository, state, signal }: RepositoryContext, from: string, to: string) {
  const changes = await diffTrees(repository, from, to, { signal });
  const entries = new Map(changes.map((change) => [change.path, change.to]));
  const [tree = ''] = await buildTrees(repository, state.head.commit, [{ entries }], signal);
  const scratch = new ScratchCommits(repository);
  const id = scratch.add({ tree, parents: distinctIds([state.head.commit]) });
  await scratch.write(signal);
  return id;
}

/** Lists the commits that the plan makes. If it makes none, as in a push, it lists those that its branches gain. */
async function listNewCommits(context: RepositoryContext, { refs }: Rehearsal, tips: string[]) {
  const { repository, state, signal } = context;
  const list = (known: (string | null | undefined)[]) =>
    listCommitIds(repository, { tips, without: distinctIds(known), flags: ['--reverse'] }, signal);
  const made = await list([state.head.commit, ...state.refs.values()]);
  if (made.length > 0) return made;
  const moved = [...(refs?.keys() ?? [])];
  const published = [...state.refs].filter(([name]) => name.startsWith('refs/remotes/'));
  if (moved.some((name) => name.startsWith('refs/remotes/')) && !moved.includes(state.head.ref ?? ''))
    return list(published.map(([, id]) => id));
  const before = distinctIds(moved.map((name) => state.refs.get(name)));
  return before.length > 0 ? list(before) : [];
}

/** Lists what to check, oldest first: the new tip of each branch that a plan moves, or with `each` all its commits. */
export async function listCommitsToCheck(context: RepositoryContext, rehearsal: Rehearsal, each: boolean) {
  const { repository, state, signal } = context;
  const { diff, head, otherBranch, refs } = rehearsal;
  const tips = diff
    ? [await commitOfFiles(context, diff.from, diff.to)]
    : distinctIds([...(refs?.values() ?? []), otherBranch?.commit, head?.commit]);
  if (tips.length === 0) tips.push(requireCommit(state));
  const ids = distinctIds([...(each ? await listNewCommits(context, rehearsal, tips) : []), ...tips]);
  const parts = await readCommitParts(repository, ids, signal);
  return ids
    .flatMap((id) => parts.get(id) ?? [])
    .map(({ id, tree, message }) => ({ commit: id, tree, subject: subjectOf(message) }));
}
