import { splitRecords, streamRecords } from './records';
import type { Repository } from './repository';
import { type GitOptions, readGit, streamGit } from './run';

type ListOptions = Pick<GitOptions, 'paths' | 'signal'>;

const tracked = ['--cached', '--deduplicate'];
const untracked = ['--others', '--exclude-standard'];

async function listFiles(repository: Repository, flags: readonly string[], options: ListOptions) {
  const { stdout } = await readGit(repository, ['ls-files', '-z', ...flags], options);
  // A nested repository ends in a slash.
  return splitRecords(stdout).map((path) => (path.endsWith('/') ? path.slice(0, -1) : path));
}

/** Whether or not they are on disk. */
export function listTrackedFiles(repository: Repository, options: ListOptions): Promise<string[]> {
  return listFiles(repository, tracked, options);
}

/** The tracked files, and the untracked ones that no rule ignores. */
export function listWorkingFiles(repository: Repository, options: ListOptions): Promise<string[]> {
  return listFiles(repository, [...tracked, ...untracked], options);
}

/** Stops at the first, and looks for untracked files only if no tracked one will do. */
export async function hasWorkingFile(
  repository: Repository,
  isWanted: (path: string) => boolean,
  signal?: AbortSignal,
) {
  for (const flags of [tracked, untracked]) {
    for await (const paths of streamRecords(streamGit(repository, ['ls-files', '-z', ...flags], { signal })))
      if (paths.some(isWanted)) return true;
  }
  return false;
}

/** A folder that is ignored as a whole stands for what it holds. */
export function listIgnoredFiles(repository: Repository, options: ListOptions): Promise<string[]> {
  return listFiles(repository, [...untracked, '--ignored', '--directory'], options);
}
