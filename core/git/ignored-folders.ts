import { splitRecords } from './records';
import type { Repository } from './repository';
import { readGit } from './run';

/** The folders that an ignore rule names and that hold no tracked file, such as `node_modules`. */
export async function listIgnoredFolders(repository: Repository): Promise<string[]> {
  const flags = [
    '--porcelain',
    '-z',
    '--ignored=matching',
    '--untracked-files=normal',
    '--ignore-submodules',
  ];
  const { stdout } = await readGit(repository, ['status', ...flags, '--no-renames']);
  return splitRecords(stdout)
    .filter((record) => record.startsWith('!! ') && record.endsWith('/'))
    .map((record) => record.slice(3, -1));
}
