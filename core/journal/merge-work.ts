import { buildTrees } from '../git/commands/build-trees';
import { diffTrees, readTreeEntries, type TreeEntry } from '../git/commands/diff-tree';
import { asStages, resolvedEntry, type Stages } from '../git/commands/index-state';
import { Merger } from '../git/merging/merger';
import type { Repository } from '../git/repository';
import { refLabel } from '../schemas/git';
import { Disk } from './disk';
import type { RepositoryState } from './repository-state';
import type { Head } from './stored-state';

/** Uncommitted work on files that the operation changes too. */
interface Overlap extends Pick<RepositoryState, 'staged'> {
  /** The commit that the work was made on. */
  from: string | null;
  /** Where HEAD is after the operation. */
  to: Head;
  /** Every path that differs between `from` and `to`. */
  changed: readonly string[];
  /** The paths of the work to merge. */
  paths: readonly string[];
  /** Those of `paths` that differ from the index, and the folder that holds their working files. */
  unstaged: { root: string; paths: readonly string[] };
}

interface MergedWork {
  /** The index entry and file for each path. `untouched` means that the file stays as the user had it. */
  results: Map<string, { stages: Stages; file: TreeEntry | null; untouched: boolean }>;
  conflicts: string[];
}

/**
 * Merges uncommitted work onto another commit, in memory. The staged and working versions are merged separately, so
 * that what was staged stays staged.
 */
export async function mergeWork(
  repository: Repository,
  overlap: Overlap,
  signal?: AbortSignal,
): Promise<MergedWork> {
  const { from, to, paths, staged, unstaged, changed } = overlap;
  const entries = new Map<string, TreeEntry | null>();
  for (const path of paths) {
    const stages = staged.get(path)?.stages;
    if (stages) entries.set(path, resolvedEntry(stages));
  }
  const disk = new Disk(unstaged.root);
  const files = { root: unstaged.root, paths: unstaged.paths.filter((path) => disk.file(path)) };
  const deleted = new Map(unstaged.paths.filter((path) => !disk.file(path)).map((path) => [path, null]));
  const [[base = '', index = '', work = ''], [target = ''], merger] = await Promise.all([
    buildTrees(repository, from, [{}, { entries }, { entries: deleted, files }], signal),
    buildTrees(repository, to.commit, [{}], signal),
    Merger.create(repository, to.commit, [...changed, ...paths], signal),
  ]);
  const names = { base: 'before', ours: to.ref ? refLabel(to.ref) : 'HEAD', theirs: 'uncommitted work' };
  const newIndex = await merger.namedTrees([base, target, index], names);
  const newWork = work === index ? newIndex : await merger.namedTrees([base, target, work], names);

  const conflicts = [...new Set([...newWork.conflicts.keys(), ...newIndex.conflicts.keys()])];
  const moved = await Promise.all(
    [newIndex, newWork].map(({ tree }) => diffTrees(repository, target, tree, { signal })),
  );
  const all = [...new Set([...paths, ...conflicts, ...moved.flat().map(({ path }) => path)])];
  const [indexed, working, original] = await Promise.all(
    [newIndex.tree, newWork.tree, work].map((tree) => readTreeEntries(repository, tree, all, signal)),
  );
  const own = new Set(paths);
  const results: MergedWork['results'] = new Map();
  for (const path of all) {
    const file = working?.get(path) ?? null;
    const stages =
      newWork.conflicts.get(path) ?? newIndex.conflicts.get(path) ?? asStages(indexed?.get(path));
    results.set(path, { stages, file, untouched: own.has(path) && file === (original?.get(path) ?? null) });
  }
  return { results, conflicts };
}
