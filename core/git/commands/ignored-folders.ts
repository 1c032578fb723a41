import { splitRecords } from '../formats/records';
import { withLibraryFallback } from '../library-fallback';
import { withoutSlash } from '../read-results';
import { readGit } from '../run';
import { findIgnored } from './check-ignore';

/**
 * The folders that an ignore rule names and that hold no tracked file, such as `node_modules`.
 * `git status --ignored=matching` says the same, but looks at every tracked file first.
 */
export const listIgnoredFolders = withLibraryFallback('listIgnoredFolders', async (repository) => {
  const flags = ['-z', '--others', '--exclude-standard', '--ignored', '--directory'];
  // Among these are folders that merely hold nothing but ignored files.
  const folders = splitRecords((await readGit(repository, ['ls-files', ...flags])).stdout)
    .filter((path) => path.endsWith('/'))
    .map(withoutSlash);
  return folders.length > 0 ? findIgnored(repository, folders, { areUntracked: true }) : [];
});
