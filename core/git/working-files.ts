import { eitherWay, type ListOptions } from './reads';
import { splitRecords, streamRecords } from './records';
import type { Repository } from './repository';
import { readGit, streamGit } from './run';

const tracked = ['--cached', '--deduplicate'];
const untracked = ['--others', '--exclude-standard'];
const flagsFor = {
  tracked,
  working: [...tracked, ...untracked],
  ignored: [...untracked, '--ignored', '--directory'],
};

const listFiles = eitherWay('listFiles', async (repository, which, options) => {
  const { stdout } = await readGit(repository, ['ls-files', '-z', ...flagsFor[which]], options);
  // A nested repository ends in a slash.
  return splitRecords(stdout).map((path) => (path.endsWith('/') ? path.slice(0, -1) : path));
});

/** Whether or not they are on disk. */
export function listTrackedFiles(repository: Repository, options: ListOptions): Promise<string[]> {
  return listFiles(repository, 'tracked', options);
}

/** The tracked files, and the untracked ones that no rule ignores. */
export function listWorkingFiles(repository: Repository, options: ListOptions): Promise<string[]> {
  return listFiles(repository, 'working', options);
}

/** Stops at the first, and looks for untracked files only if no tracked one will do. */
export async function hasWorkingFile(
  repository: Repository,
  isWanted: (path: string) => boolean,
  signal?: AbortSignal,
) {
  if (repository.withoutGit) return (await listWorkingFiles(repository, { signal })).some(isWanted);
  for (const flags of [tracked, untracked]) {
    for await (const paths of streamRecords(streamGit(repository, ['ls-files', '-z', ...flags], { signal })))
      if (paths.some(isWanted)) return true;
  }
  return false;
}

/** A folder that is ignored as a whole stands for what it holds. */
export function listIgnoredFiles(repository: Repository, options: ListOptions): Promise<string[]> {
  return listFiles(repository, 'ignored', options);
}
