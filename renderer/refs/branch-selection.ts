import { createRepositoryStore } from '../app/window-state';
import type { RowPick } from '../ui/VirtualList';
import type { BranchRow } from './branch-rows';

interface BranchList {
  filter: string;
  /** The folders that the user has opened or closed. */
  folders: ReadonlyMap<string, boolean>;
  /** These three hold the keys of rows. A range begins at the anchor, and the keyboard is on the cursor. */
  selected: ReadonlySet<string>;
  anchor: string;
  cursor: string;
}

export const useBranchList = createRepositoryStore<BranchList>(() => ({
  filter: '',
  folders: new Map(),
  selected: new Set(),
  anchor: '',
  cursor: '',
}));

export function setFolderOpen(key: string, isOpen: boolean): void {
  useBranchList.setState(({ folders }) => ({ folders: new Map(folders).set(key, isOpen) }));
}

export function selectRows(rows: readonly BranchRow[]): void {
  useBranchList.setState({ selected: new Set(rows.flatMap(({ key, branch }) => (branch ? key : []))) });
}

/** Changes the selection as a click or a key does in a file manager. A range takes no folder, only rows in view. */
export function pickRow(
  rows: readonly BranchRow[],
  index: number,
  { range, toggle }: Omit<RowPick, 'byKeyboard'>,
) {
  const { selected, anchor } = useBranchList.getState();
  const key = rows[index]?.key ?? '';
  const start = range ? rows.findIndex((row) => row.key === anchor) : -1;
  if (start >= 0) {
    selectRows(rows.slice(Math.min(start, index), Math.max(start, index) + 1));
    useBranchList.setState({ cursor: key });
  } else {
    const only = new Set([key]);
    useBranchList.setState({
      selected: toggle ? only.symmetricDifference(selected) : only,
      anchor: key,
      cursor: key,
    });
  }
}
