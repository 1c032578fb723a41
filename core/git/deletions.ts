import type { Comparison } from '../schemas/git';
import { eitherWay } from './reads';
import { splitRecords } from './records';
import { readGit, readText } from './run';

/** The names that one change deleted, or renamed away. */
export interface Deletions {
  comparison: Comparison;
  paths: string[];
}

const deletedNames = ['-z', '--name-only', '--no-renames', '--diff-filter=D'];

/** Those of the latest commits up to a commit id, oldest first. */
export const listRecentDeletions = eitherWay(
  'listRecentDeletions',
  async (repository, tip, depth, signal) => {
    const walk = ['rev-list', `--max-count=${depth}`, '--parents', '--reverse', tip];
    const commits = await readText(repository, walk, { signal, paths: [] });
    const parents = new Map(Array.from(commits.matchAll(/^(\w+) (\w+)/gm), ([, id, parent]) => [id, parent]));
    const args = ['diff-tree', '--stdin', '-r', ...deletedNames];
    const { stdout } = await readGit(repository, args, { signal, input: `${commits}\n` });
    const deletions: Deletions[] = [];
    for (const record of splitRecords(stdout)) {
      const from = parents.get(record);
      if (from) deletions.push({ comparison: { kind: 'commits', from, to: record }, paths: [] });
      else deletions.at(-1)?.paths.push(record);
    }
    return deletions;
  },
);

export const listStagedDeletions = eitherWay('listStagedDeletions', async (repository, head, signal) => {
  const { stdout } = await readGit(repository, ['diff-index', '--cached', ...deletedNames, head], {
    signal,
    paths: [],
  });
  return { comparison: { kind: 'staged' }, paths: splitRecords(stdout) };
});
