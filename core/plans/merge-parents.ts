import { describeCommits } from '../git/commands/log';
import { resolveCommit } from '../git/commands/rev-parse';
import type { Repository } from '../git/repository';

/** Finds the first merge among these commits, with its parents in order, so that a person can choose the mainline. */
export async function findMergeParents(
  repository: Repository,
  revs: readonly string[],
  signal?: AbortSignal,
) {
  const ids: string[] = [];
  for (const rev of revs) ids.push(await resolveCommit(repository, rev, signal));
  const merge = (await describeCommits(repository, ids, signal)).find(({ parents }) => parents.length > 1);
  return merge ? { merge, parents: await describeCommits(repository, merge.parents, signal) } : null;
}
