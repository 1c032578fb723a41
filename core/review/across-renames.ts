/*
 * A rebase follows a file commit by commit. If a branch renames a file and then rewrites it, or puts another in its
 * place, the rebase takes the base's edits to the new name, while one merge of the two ends sees no rename.
 */
import { buildTrees } from '../git/commands/build-trees';
import { diffTrees, readTreeEntries } from '../git/commands/diff-tree';
import { splitRecords } from '../git/formats/records';
import type { MergedTree } from '../git/merging/merge-tree';
import type { Repository } from '../git/repository';
import { readGit, readText } from '../git/run';
import type { ReviewEnds } from '../schemas/review';
import { replay } from './replay';

/** Each costs two merges. */
const mostRenamingCommits = 20;

/** Follows files through a branch. Gives the commits that rename one, oldest first, and every name in those renames. */
async function followRenames(
  repository: Repository,
  { from, to }: ReviewEnds,
  paths: ReadonlySet<string>,
  signal?: AbortSignal,
) {
  const walk = ['rev-list', '--reverse', '--first-parent', '--no-merges', to, ...(from ? [`^${from}`] : [])];
  const input = `${await readText(repository, walk, { signal })}\n`;
  const args = ['diff-tree', '--stdin', '-r', '-z', '-M', '--diff-filter=R', '--name-status'];
  const records = splitRecords((await readGit(repository, args, { input, signal })).stdout).values();
  const [commits, names] = [new Set<string>(), new Set<string>()];
  let commit = '';
  for (const record of records) {
    if (!record.startsWith('R')) {
      commit = record;
      continue;
    }
    const [old = '', now = ''] = [records.next().value, records.next().value];
    if (!paths.has(old) && !names.has(old)) continue;
    commits.add(commit);
    names.add(old).add(now);
  }
  return { commits, names };
}

/**
 * Corrects `merged`, the replay of `earlier` in one step, for the files that the base edited and the branch renamed.
 * It stays as it is if the author merged or squashed, or if such a file conflicts before its last rename.
 */
export async function replayAcrossRenames(
  repository: Repository,
  merged: MergedTree,
  earlier: ReviewEnds,
  now: ReviewEnds,
  signal?: AbortSignal,
): Promise<MergedTree> {
  const edits = await diffTrees(repository, earlier.from, now.from, { signal });
  const edited = new Set(edits.flatMap(({ path, from, to }) => (from && to ? path : [])));
  const { commits, names } = await followRenames(repository, earlier, edited, signal);
  if (commits.size === 0 || commits.size > mostRenamingCommits) return merged;
  const later = (await followRenames(repository, now, edited, signal)).commits;
  if (later.size === 0 || !later.isDisjointFrom(commits)) return merged;

  let [from, onto] = [earlier.from, now.from];
  for (const to of [...commits].flatMap((commit) => [`${commit}^`, commit])) {
    const { tree, conflicts } = await replay(repository, { from, to }, onto, signal);
    if (!names.isDisjointFrom(conflicts)) return merged;
    [from, onto] = [to, tree];
  }
  const last = await replay(repository, { from, to: earlier.to }, onto, signal);
  const found = await readTreeEntries(repository, last.tree, [...names], signal);
  const entries = new Map(Array.from(names, (path) => [path, found.get(path) ?? null]));
  const [tree = merged.tree] = await buildTrees(repository, merged.tree, [{ entries }], signal);
  const conflicts = new Map([
    ...merged.conflicts.entries().filter(([path]) => !names.has(path)),
    ...last.conflicts.entries().filter(([path]) => names.has(path)),
  ]);
  return { tree, conflicts, clean: conflicts.size === 0 };
}
