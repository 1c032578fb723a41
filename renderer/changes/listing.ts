import { useMemo } from 'react';
import { z } from 'zod';
import {
  type ChangeGroup,
  type ChangeList,
  changeGroups,
  filesPerPage,
  narrowChanges,
} from '../../core/schemas/changes';
import { createPreference } from '../app/preferences';
import { useRead } from '../app/queries';
import { createTabStore } from '../app/window-state';
import { fileRows, folderRows } from './rows';

export const showsTree = createPreference('changesAsTree', z.boolean(), false);

export const useListing = createTabStore<{ filter: string; limit: number }>(() => ({
  filter: '',
  limit: filesPerPage,
}));

const useClosedFolders = createTabStore<Record<ChangeGroup, ReadonlySet<string>>>(() => ({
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

/** The rows of each group that has any. Git is asked again only if the status did not list every file. */
export function useGroups(status: ChangeList) {
  const { limit, ...listing } = useListing();
  const filter = listing.filter.trim();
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
        const rows = asTree ? folderRows(files, closed[group]) : files;
        return rows.length > 0 ? [{ group, rows, total: list.totals[group] }] : [];
      }),
    [list, asTree, closed],
  );
  return {
    groups,
    filter,
    unlisted: list.totals.files - list.files.length,
    isLoading: asksGit && (more.isPending || more.isPlaceholderData),
    failure: asksGit ? more.error : null,
  };
}
