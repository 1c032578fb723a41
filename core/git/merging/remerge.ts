import { type Comparison, shortId } from '../../schemas/git';
import { describeCommits } from '../commands/log';
import { withScratchObjects } from '../files/scratch';
import type { Repository } from '../repository';
import { mergeTree } from './merge-tree';
import { nameSides } from './name-sides';
import { ScratchCommits } from './scratch-commits';

/** What Git makes of a merge's parents by itself. */
export interface Remerge {
  /** The only repository that has `tree`, and only until `work` ends. */
  repository: Repository;
  /** With conflict markers in it, as `git show --remerge-diff` writes them. */
  tree: string;
  conflicts: string[];
}

/**
 * Merges a commit's parents again, and writes nothing to the repository. Those of an octopus are merged one after
 * another. The same commit always gives the same tree.
 */
export function withRemerge<T>(
  source: Repository,
  id: string,
  work: (remerge: Remerge) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  return withScratchObjects(source, async (repository) => {
    const [merge] = await describeCommits(repository, [id], signal);
    const parents = await describeCommits(repository, merge?.parents ?? [], signal);
    const names = new Map(parents.map((parent) => [parent.id, `${shortId(parent.id)} (${parent.subject})`]));
    const [scratchCommits, conflicts] = [new ScratchCommits(repository), new Set<string>()];
    const stamp = `GitManager <remerge> ${Date.parse(merge?.date ?? '') / 1000 || 0} +0000`;
    let [ours = id, tree = repository.emptyTree] = [parents[0]?.id];
    for (const { id: theirs } of parents.slice(1)) {
      await scratchCommits.write(signal);
      const plain = await mergeTree(repository, ours, theirs, { signal });
      const merged = plain.clean ? plain : await nameSides(repository, plain, names, signal);
      for (const path of merged.conflicts.keys()) conflicts.add(path);
      tree = merged.tree;
      const next = scratchCommits.add({ tree, parents: [ours, theirs], author: stamp, committer: stamp });
      names.set(next, `${names.get(ours)} + ${shortId(theirs)}`);
      ours = next;
    }
    return work({ repository, tree, conflicts: [...conflicts] });
  });
}

/** Gives `read` a repository that has both sides of a comparison. */
export function withBothSides<T>(
  repository: Repository,
  comparison: Comparison,
  read: (repository: Repository) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  if (comparison.kind !== 'commits' || !comparison.remerged) return read(repository);
  return withRemerge(repository, comparison.to, (remerge) => read(remerge.repository), signal);
}
