import { findIgnored } from './check-ignore';
import { eitherWay } from './reads';
import { splitRecords } from './records';
import { readGit } from './run';

/**
 * The folders that an ignore rule names and that hold no tracked file, such as `node_modules`.
 * `git status --ignored=matching` says the same, but looks at every tracked file first.
 */
export const listIgnoredFolders = eitherWay('listIgnoredFolders', async (repository) => {
  const flags = ['-z', '--others', '--exclude-standard', '--ignored', '--directory'];
  // Among these are folders that merely hold nothing but ignored files.
  const folders = splitRecords((await readGit(repository, ['ls-files', ...flags])).stdout)
    .filter((path) => path.endsWith('/'))
    .map((path) => path.slice(0, -1));
  return folders.length > 0 ? findIgnored(repository, folders, { areUntracked: true }) : [];
});
