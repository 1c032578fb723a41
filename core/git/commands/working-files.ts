import { splitRecords, streamRecords } from '../formats/records';
import { streamWithLibraryFallback, withLibraryFallback } from '../library-fallback';
import { withoutSlash } from '../read-results';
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
  return splitRecords(stdout).map(withoutSlash);
});

/** The files in the index, whether or not they are on disk. */
export function listTrackedFiles(repository: Repository, options: ListOptions): Promise<string[]> {
  return listFiles(repository, 'tracked', options);
}

/** The tracked files, and the untracked ones that no rule ignores. */
export function listWorkingFiles(repository: Repository, options: ListOptions): Promise<string[]> {
  return listFiles(repository, 'working', options);
}

/** As `listWorkingFiles`, in batches. The tracked files come first, so a caller that stops early spares the walk. */
export const streamWorkingFiles = streamWithLibraryFallback(
  'streamWorkingFiles',
  async function* (repository, signal) {
    for (const flags of [tracked, untracked])
      yield* streamRecords(streamGit(repository, ['ls-files', '-z', ...flags], { signal }));
  },
);

export async function hasWorkingFile(
  repository: Repository,
  isWanted: (path: string) => boolean,
  signal?: AbortSignal,
) {
  for await (const paths of streamWorkingFiles(repository, signal)) if (paths.some(isWanted)) return true;
  return false;
}

/** The ignored files. A folder that is ignored as a whole is listed in place of its files. */
export function listIgnoredFiles(repository: Repository, options: ListOptions): Promise<string[]> {
  return listFiles(repository, 'ignored', options);
}
