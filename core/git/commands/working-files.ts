import { splitRecords, streamRecords } from '../formats/records';
import { withLibraryFallback } from '../library-fallback';
import type { ListOptions } from '../reads';
import type { Repository } from '../repository';
import { readGit, streamGit } from '../run';

const tracked = ['--cached', '--deduplicate'];
const untracked = ['--others', '--exclude-standard'];
const flagsFor = {
  tracked,
  working: [...tracked, ...untracked],
  ignored: [...untracked, '--ignored', '--directory'],
};

const listFiles = withLibraryFallback('listFiles', async (repository, which, options) => {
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

/** The same a few at a time, the tracked ones first. Git looks for the others only once those are taken. */
export async function* streamWorkingFiles(repository: Repository, signal?: AbortSignal) {
  if (repository.withoutGit) yield await listWorkingFiles(repository, { signal });
  else
    for (const flags of [tracked, untracked])
      yield* streamRecords(streamGit(repository, ['ls-files', '-z', ...flags], { signal }));
}

export async function hasWorkingFile(
  repository: Repository,
  isWanted: (path: string) => boolean,
  signal?: AbortSignal,
) {
  for await (const paths of streamWorkingFiles(repository, signal)) if (paths.some(isWanted)) return true;
  return false;
}

/** A folder that is ignored as a whole stands for what it holds. */
export function listIgnoredFiles(repository: Repository, options: ListOptions): Promise<string[]> {
  return listFiles(repository, 'ignored', options);
}
