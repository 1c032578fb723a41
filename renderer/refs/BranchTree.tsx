import type { KeyboardEvent, RefObject } from 'react';
import { useTranslation } from 'react-i18next';
import type { Ref } from '../../core/schemas/git';
import type { BranchState } from '../../core/schemas/refs';
import { openRepository } from '../app/desktop';
import { show } from '../app/navigation';
import { runPlan } from '../plans/propose';
import type { RowDrag } from '../ui/row-drag';
import { type RowPick, VirtualList } from '../ui/VirtualList';
import { switchTo } from './actions';
import { BranchRowContent } from './BranchRowContent';
import { branchMenu } from './branch-menu';
import type { BranchRow } from './branch-rows';
import { pickRow, selectRows, setFolderOpen, useBranchList } from './branch-selection';
import { deleteBranches, severalBranchesMenu } from './several-branches';

interface BranchTreeProps {
  rows: readonly BranchRow[];
  /** The branches that are selected, with those in a selected folder. */
  chosen: readonly Ref[];
  stateOf(branch: Ref): BranchState | undefined;
  /** The other working trees, by the name of the branch that each has checked out. */
  worktrees: ReadonlyMap<string, string>;
  list: RefObject<HTMLDivElement | null>;
}

export function BranchTree({ rows, chosen, stateOf, worktrees, list }: BranchTreeProps) {
  const { t } = useTranslation('refs');
  const { selected, cursor } = useBranchList();
  const active = rows.findIndex(({ key }) => key === cursor);
  const worktreeOf = (branch: Ref | undefined) =>
    branch?.kind === 'branch' ? worktrees.get(branch.name) : undefined;
  const selectOnly = (index: number) => pickRow(rows, index, { range: false, toggle: false });

  function pick(index: number, how: RowPick) {
    const { key = '', branch, folder } = rows[index] ?? {};
    pickRow(rows, index, how);
    if (how.range || how.toggle) return;
    if (branch) show({ kind: 'commit', id: branch.commit }, { replace: how.byKeyboard });
    else if (!how.byKeyboard) setFolderOpen(key, !folder?.isOpen);
  }

  function activate(index: number) {
    const branch = rows[index]?.branch;
    const worktree = worktreeOf(branch);
    if (worktree) void openRepository(worktree);
    else if (branch && !branch.current) switchTo(branch.name);
  }

  function menuFor(index: number) {
    const { key = '', branch, folder } = rows[index] ?? {};
    if (selected.has(key) && chosen.length > 1) return severalBranchesMenu(chosen, stateOf, worktrees);
    selectOnly(index);
    return branch ? branchMenu(branch) : severalBranchesMenu(folder?.branches ?? [], stateOf, worktrees);
  }

  function onKeyDown(event: KeyboardEvent) {
    const { key, altKey, shiftKey } = event;
    const hasMod = event.ctrlKey || event.metaKey;
    const row = rows[active];
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (altKey) return;
    if (hasMod && !shiftKey && key === 'a') selectRows(rows);
    else if (hasMod && !shiftKey && step)
      useBranchList.setState({ cursor: rows[active + step]?.key ?? cursor });
    else if (key === 'Delete' || key === 'Backspace') deleteBranches(chosen, worktrees);
    else if (!row) return;
    else if (key === ' ') pickRow(rows, active, { range: false, toggle: true });
    else if (key === 'Escape' && selected.size > 1) selectOnly(active);
    else if (row.folder && !hasMod && [row.folder.isOpen ? 'ArrowLeft' : 'ArrowRight', 'Enter'].includes(key))
      setFolderOpen(row.key, !row.folder.isOpen);
    else if (key === 'ArrowLeft' && row.parent)
      selectOnly(rows.findIndex((other) => other.key === row.parent));
    else return;
    event.preventDefault();
  }

  const drag: RowDrag = {
    placesAt: (index) =>
      rows[index]?.branch?.kind === 'branch' && !rows[index].branch.current ? ['onto'] : [],
    onDrop: (index, _place, commits) =>
      runPlan({ kind: 'move', commits: [...commits], to: rows[index]?.key ?? '' }),
  };

  return (
    <VirtualList
      ref={list}
      label={t('branch.title')}
      count={rows.length}
      active={active}
      activeKey={cursor}
      isSelected={(index) => selected.has(rows[index]?.key ?? '')}
      onPick={pick}
      onActivate={activate}
      menuFor={menuFor}
      onKeyDown={onKeyDown}
      drag={drag}
    >
      {(index) => {
        const row = rows[index];
        return (
          row && (
            <BranchRowContent
              row={row}
              state={row.branch && stateOf(row.branch)}
              worktree={worktreeOf(row.branch)}
            />
          )
        );
      }}
    </VirtualList>
  );
}
