import type { Repository } from '../git/repository';
import { readStatus } from '../git/status';
import {
  type ChangeList,
  changeGroups,
  changeIn,
  type FilePick,
  filesPerPage,
  pathFilter,
} from '../schemas/changes';
import type { StatusFile } from '../schemas/git';

export function pickFiles(files: readonly StatusFile[], { paths, filter = '' }: FilePick): StatusFile[] {
  const matches = pathFilter(filter);
  const named = new Set(paths);
  const isNamed = (path: string) =>
    named.has(path) || path.matchAll(/\//g).some(({ index }) => named.has(path.slice(0, index + 1)));
  return files.filter(({ path }) => matches(path) && (!paths || isNamed(path)));
}

/** The status, with no more files than the window can take in at once. No conflict is held back. */
export async function listChanges(
  repository: Repository,
  { filter = '', limit = filesPerPage }: { filter?: string | undefined; limit?: number | undefined },
  signal?: AbortSignal,
): Promise<ChangeList> {
  const status = await readStatus(repository, signal);
  const matching = pickFiles(status.files, { filter });
  const totals = { conflicted: 0, staged: 0, unstaged: 0, files: matching.length };
  const files = matching.filter((file) => {
    const groups = changeGroups.filter((group) => changeIn(group, file));
    for (const group of groups) totals[group]++;
    return groups.some((group) => group === 'conflicted' || totals[group] <= limit);
  });
  return { ...status, files, totals };
}
