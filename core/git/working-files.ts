import { splitRecords } from './records';
import type { Repository } from './repository';
import { type GitOptions, readGit } from './run';

type ListOptions = Pick<GitOptions, 'paths' | 'signal'>;

async function listFiles(repository: Repository, flags: readonly string[], options: ListOptions) {
  const args = ['ls-files', '-z', '--others', '--exclude-standard', ...flags];
  // A nested repository ends in a slash.
  return splitRecords((await readGit(repository, args, options)).stdout).map((path) =>
    path.endsWith('/') ? path.slice(0, -1) : path,
  );
}

/** The tracked files, whether or not they are on disk, and the untracked ones that no rule ignores. */
export function listWorkingFiles(repository: Repository, options: ListOptions): Promise<string[]> {
  return listFiles(repository, ['--cached', '--deduplicate'], options);
}

/** The ignored files. A folder that is ignored as a whole stands for what it holds. */
export function listIgnoredFiles(repository: Repository, options: ListOptions): Promise<string[]> {
  return listFiles(repository, ['--ignored', '--directory'], options);
}
