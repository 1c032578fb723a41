import { mergeTree } from '../git/merging/merge-tree';
import { nameSides } from '../git/merging/name-sides';
import { ScratchCommits } from '../git/merging/scratch-commits';
import type { Repository } from '../git/repository';
import { readText } from '../git/run';
import type { ReviewEnds } from '../schemas/review';

/** With a fixed date a scratch commit always has the same id, so asking again revives a citation of it. */
const identity = 'GitManager <review> 1000000000 +0000';
export const fixedAuthor = { author: identity, committer: identity };

/**
 * A file that follows a renamed folder is then shown as the rename that it is, and the same versions give the same
 * markers whatever the user has configured.
 */
const config = { 'merge.directoryRenames': 'false', 'merge.conflictStyle': 'merge' };

/**
 * Merges three trees. Git 2.39 takes the merge base only from parents, so they get scratch commits, whose ids label
 * the sides of a conflict.
 */
export async function mergeInMemory(
  repository: Repository,
  trees: Record<'base' | 'ours' | 'theirs', string>,
  signal?: AbortSignal,
) {
  const scratch = new ScratchCommits(repository);
  const add = (side: keyof typeof trees, parents: string[]) =>
    scratch.add({ tree: trees[side], parents, message: side, ...fixedAuthor });
  const base = add('base', []);
  const [ours, theirs] = [add('ours', [base]), add('theirs', [base])];
  await scratch.write(signal);
  return { ...(await mergeTree(repository, ours, theirs, { signal, config })), ours, theirs };
}

/** Merges the changes of `earlier` into another base, in memory. */
export async function replay(
  repository: Repository,
  earlier: ReviewEnds,
  newBase: string | null,
  signal?: AbortSignal,
) {
  const names = [earlier.from, newBase, earlier.to].map((id) => `${id ?? repository.emptyTree}^{tree}`);
  const trees = await readText(repository, ['rev-parse', ...names], { signal });
  const [base = '', ours = '', theirs = ''] = trees.split('\n');
  const merged = await mergeInMemory(repository, { base, ours, theirs }, signal);
  const labels = new Map([
    [merged.ours, 'new base'],
    [merged.theirs, 'earlier version'],
  ]);
  return merged.clean ? merged : nameSides(repository, merged, labels, signal);
}
