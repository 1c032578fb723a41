import { readStatus } from '../git/commands/status';
import type { Repository } from '../git/repository';
import {
  type ChangeGroup,
  type ChangeList,
  changeIn,
  type FilePick,
  filesPerPage,
  filterFiles,
  isAmong,
  narrowChanges,
} from '../schemas/changes';
import type { StatusFile } from '../schemas/git';

/** Reads the status, with no more files than the window can show at once. */
export async function listChanges(
  repository: Repository,
  { filter = '', limit = filesPerPage }: { filter?: string; limit?: number },
  signal?: AbortSignal,
): Promise<ChangeList> {
  return narrowChanges(await readStatus(repository, signal), filter, limit);
}

export function pickFiles(files: StatusFile[], group: ChangeGroup, { paths, filter = '' }: FilePick) {
  const named = new Set(paths);
  return filterFiles(files, filter).filter(
    (file) => changeIn(group, file) && (!paths || isAmong(named, file.path)),
  );
}

/** Lists the paths that a group's changes touch, including the old name of a renamed file. */
export function pathsOf(files: readonly StatusFile[], group: ChangeGroup): string[] {
  return files.flatMap((file) =>
    file.oldPath && changeIn(group, file) === 'renamed' ? [file.oldPath, file.path] : [file.path],
  );
}

export async function listPaths(repository: Repository, groups: readonly ChangeGroup[], pick: FilePick) {
  const { files } = await readStatus(repository);
  return [...new Set(groups.flatMap((group) => pathsOf(pickFiles(files, group, pick), group)))];
}
