import { entryType } from './answers';
import { eitherWay, type ListOptions } from './reads';
import { splitRecords } from './records';
import type { Repository } from './repository';
import { readGit } from './run';

export type EntryType = 'file' | 'directory' | 'symlink' | 'submodule';

/** A name in a commit's tree or in the index. */
export interface Entry {
  path: string;
  type: EntryType;
  id: string;
}

async function listEntries(repository: Repository, args: readonly string[], options: ListOptions) {
  return splitRecords((await readGit(repository, args, options)).stdout).map((record) => {
    const tab = record.indexOf('\t');
    const fields = record.slice(0, tab).split(' ');
    return { path: record.slice(tab + 1), type: entryType(fields[0] ?? ''), fields };
  });
}

/** The entries at these paths in a commit; with `recursive`, every file below them. */
export const listTree = eitherWay(
  'listTree',
  async (repository, commit, { recursive = false, ...options }) => {
    const entries = await listEntries(
      repository,
      ['ls-tree', '-z', ...(recursive ? ['-r'] : []), commit],
      options,
    );
    return entries.map(({ path, type, fields: [, , id = ''] }) => ({ path, type, id }));
  },
);

/** The index's entries at or below these paths. A conflicted file has one for each side. */
export const listIndex = eitherWay('listIndex', async (repository, options) => {
  const entries = await listEntries(repository, ['ls-files', '-z', '--stage'], options);
  return entries.map(({ path, type, fields: [, id = '', stage] }) => ({
    path,
    type,
    id,
    stage: Number(stage),
  }));
});
