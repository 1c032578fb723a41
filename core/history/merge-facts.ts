import { listChangedFiles } from '../git/commands/diff';
import { describeCommits } from '../git/commands/log';
import { listCommitIds } from '../git/commands/rev-list';
import { withRemerge } from '../git/merging/remerge';
import type { Repository } from '../git/repository';
import type { HandResolution } from '../schemas/commit-facts';

/** Lists the commits that a merge brought into its first parent, newest first. */
export async function listBroughtCommits(repository: Repository, id: string, signal?: AbortSignal) {
  const [merge] = await describeCommits(repository, [id], signal);
  const [first = id, ...others] = merge?.parents ?? [];
  return listCommitIds(repository, { tips: others, without: [first] }, signal);
}

/** Lists the files that Git could not merge, and those that the merge's author changed although Git could. */
export function listHandResolutions(
  source: Repository,
  id: string,
  signal?: AbortSignal,
): Promise<HandResolution[]> {
  return withRemerge(
    source,
    id,
    async ({ repository, tree, conflicts }) => {
      const files = await listChangedFiles(repository, { kind: 'commits', from: tree, to: id }, { signal });
      const edited = new Set(files.flatMap(({ path, oldPath }) => [path, oldPath]));
      const conflicted = new Set(conflicts);
      return [
        ...files.map(({ path, oldPath }) => ({
          path,
          kind: conflicted.has(path) || conflicted.has(oldPath) ? ('resolved' as const) : ('edited' as const),
        })),
        ...conflicts.filter((path) => !edited.has(path)).map((path) => ({ path, kind: 'kept' as const })),
      ];
    },
    signal,
  );
}
