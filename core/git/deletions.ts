import { splitRecords } from './records';
import type { Repository } from './repository';
import { readGit, readText } from './run';

/** The names that the latest commits of `HEAD` and `tips` deleted or renamed away, oldest commit first. */
export async function listRecentDeletions(
  repository: Repository,
  tips: readonly string[],
  depth: number,
  signal?: AbortSignal,
) {
  const walk = [
    'rev-list',
    `--max-count=${depth}`,
    '--parents',
    '--reverse',
    '--ignore-missing',
    'HEAD',
    ...tips,
  ];
  const commits = await readText(repository, walk, { signal, paths: [] });
  if (!commits) return [];
  const parents = new Map(
    commits
      .split('\n')
      .map((line) => line.split(' ', 2) as [string, string?])
      .map(([id, parent]) => [id, parent]),
  );
  const args = ['diff-tree', '--stdin', '-r', '-z', '--name-only', '--no-renames', '--diff-filter=D'];
  const { stdout } = await readGit(repository, args, { signal, input: `${commits}\n` });
  const deletions: { commit: string; parent: string; paths: string[] }[] = [];
  for (const record of splitRecords(stdout)) {
    const parent = parents.get(record);
    if (parent) deletions.push({ commit: record, parent, paths: [] });
    else deletions.at(-1)?.paths.push(record);
  }
  return deletions;
}
