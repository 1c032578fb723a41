import { useMemo } from 'react';
import { z } from 'zod';
import {
  type ChangeGroup,
  type ChangeList,
  changeGroups,
  filesPerPage,
  narrowChanges,
} from '../../core/schemas/changes';
import { useRead } from '../app/queries';
import { remembered } from '../app/remembered';
import { createVisitStore } from '../app/window-state';
import { fileRows, treeRows } from './rows';

export const showsTree = remembered('changesAsTree', z.boolean(), false);

/** `filter` is `null` while its field is hidden. */
export const useListing = createVisitStore<{ filter: string | null; limit: number }>(() => ({
  filter: null,
  limit: filesPerPage,
}));

const useClosedFolders = createVisitStore<Record<ChangeGroup, ReadonlySet<string>>>(() => ({
  conflicted: new Set(),
  staged: new Set(),
  unstaged: new Set(),
}));

export function setFolderOpen(group: ChangeGroup, path: string, isOpen: boolean): void {
  const folder = new Set([path]);
  useClosedFolders.setState((closed) => ({
    [group]: isOpen ? closed[group].difference(folder) : closed[group].union(folder),
  }));
}

/** The rows of each group that has any. Git is asked again only for files that the status held back. */
export function useGroups(status: ChangeList) {
  const { limit, ...listing } = useListing();
  const filter = listing.filter?.trim() ?? '';
  const isComplete = status.files.length === status.totals.files;
  const asksGit = !isComplete && (filter !== '' || limit > filesPerPage);
  const more = useRead('changes.list', { filter, limit }, { enabled: asksGit, keepPrevious: true });
  const fromGit = asksGit ? more.data : undefined;
  const list = useMemo(
    () => fromGit ?? (isComplete || asksGit ? narrowChanges(status, filter, Infinity) : status),
    [fromGit, isComplete, asksGit, status, filter],
  );
  const closed = useClosedFolders();
  const asTree = showsTree.useValue();
  const groups = useMemo(
    () =>
      changeGroups.flatMap((group) => {
        const files = fileRows(list.files, group);
        const rows = asTree ? treeRows(files, closed[group]) : files;
        return rows.length > 0 ? [{ group, rows, total: list.totals[group] }] : [];
      }),
    [list, asTree, closed],
  );
  return {
    groups,
    filter,
    heldBack: list.totals.files - list.files.length,
    isLoading: asksGit && (more.isPending || more.isPlaceholderData),
    failure: asksGit ? more.error : null,
  };
}
