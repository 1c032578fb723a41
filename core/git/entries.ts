import { submoduleMode } from '../schemas/git';
import { splitRecords } from './records';
import type { Repository } from './repository';
import { type GitOptions, readGit } from './run';

export type EntryType = 'file' | 'directory' | 'symlink' | 'submodule';

/** A name in a commit's tree or in the index. */
export interface Entry {
  path: string;
  type: EntryType;
  id: string;
}

type ListOptions = Pick<GitOptions, 'paths' | 'signal'>;

const typesByMode: Record<string, EntryType> = {
  '040000': 'directory',
  '120000': 'symlink',
  [submoduleMode]: 'submodule',
};

async function listEntries(repository: Repository, args: readonly string[], options: ListOptions) {
  return splitRecords((await readGit(repository, args, options)).stdout).map((record) => {
    const tab = record.indexOf('\t');
    const fields = record.slice(0, tab).split(' ');
    return { path: record.slice(tab + 1), type: typesByMode[fields[0] ?? ''] ?? 'file', fields };
  });
}

/** The entries at these paths in a commit; with `recursive`, every file below them. */
export async function listTree(
  repository: Repository,
  commit: string,
  { recursive = false, ...options }: ListOptions & { recursive?: boolean },
): Promise<Entry[]> {
  const entries = await listEntries(
    repository,
    ['ls-tree', '-z', ...(recursive ? ['-r'] : []), commit],
    options,
  );
  return entries.map(({ path, type, fields: [, , id = ''] }) => ({ path, type, id }));
}

/** The index's entries at or below these paths. A conflicted file has one for each side. */
export async function listIndex(repository: Repository, options: ListOptions) {
  const entries = await listEntries(repository, ['ls-files', '-z', '--stage'], options);
  return entries.map(({ path, type, fields: [, id = '', stage] }) => ({
    path,
    type,
    id,
    stage: Number(stage),
  }));
}
