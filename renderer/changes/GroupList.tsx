import { type KeyboardEvent, useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { isAmong } from '../../core/schemas/changes';
import { shortcutOf } from '../app/keys';
import { useRepository, useWindowState } from '../app/window-state';
import { VirtualList } from '../ui/VirtualList';
import { ChangeRow } from './ChangeRow';
import { fileMenu } from './file-menu';
import { GroupHead, type GroupProps } from './GroupHead';
import { setFolderOpen } from './listing';
import { type ListRow, rowHeight } from './rows';
import { pickRow, selectAll, selectRow, useFileSelection } from './selection';

interface GroupListProps extends GroupProps {
  rows: readonly ListRow[];
  columns: number;
  /** The arrow keys went past the first or the last row. */
  onLeave(step: -1 | 1): void;
}

export function GroupList({ group, rows, columns, total, filter, actions, onLeave }: GroupListProps) {
  const { t } = useTranslation('changes');
  const { root } = useRepository();
  const isMac = useWindowState().platform === 'mac';
  const box = useRef<HTMLDivElement>(null);
  const leaving = useRef(new Set<string>());
  const selection = useFileSelection((current) => (current.group === group ? current : null));
  const active = selection ? rows.findIndex(({ path }) => path === selection.active) : -1;
  const at = (index: number) => rows[index] as ListRow;
  const isSelected = ({ path }: ListRow) => selection?.paths.has(path) ?? false;
  const actedOn = (row: ListRow) => (isSelected(row) ? rows.filter(isSelected) : [row]);

  useEffect(() => {
    if (!selection?.wantsFocus) return;
    box.current?.querySelector<HTMLElement>('[role=listbox]')?.focus();
    useFileSelection.setState({ wantsFocus: false });
  }, [selection?.wantsFocus]);

  /**
   * Stages or unstages rows. The selection moves to the next row at once, so that Space can be pressed again.
   * If no row is left, it follows the file to the other group.
   */
  async function move(moved: readonly ListRow[]) {
    if (group === 'conflicted' || moved.length === 0) return;
    const paths = new Set(moved.map(({ path }) => path));
    leaving.current = leaving.current.union(paths);
    const stays = ({ path }: ListRow) => !isAmong(leaving.current, path);
    const current = rows[active];
    const isNext = (row: ListRow) => row.kind === 'file' && stays(row);
    const next =
      current && !stays(current) ? (rows.slice(active).find(isNext) ?? rows.findLast(isNext)) : current;
    if (next && next !== current) selectRow(group, next, false);
    const hasFocus = box.current?.contains(document.activeElement) ?? false;
    const isDone = await actions.move(group, { paths: [...paths], filter });
    leaving.current = leaving.current.difference(paths);
    if (isDone && current && !next && useFileSelection.getState().active === current.path) {
      selectRow(group === 'staged' ? 'unstaged' : 'staged', current, hasFocus);
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[active];
    const selected = rows.filter(isSelected);
    const key = shortcutOf(event, isMac);
    if (key === 'Mod+A') selectAll(group, rows);
    else if (key === 'Space') move(selected);
    else if ((key === 'Delete' || key === 'Mod+Backspace') && group !== 'conflicted' && selected.length > 0) {
      actions.discard([group], { paths: selected.map(({ path }) => path), filter });
    } else if ((key === 'Left' || key === 'Right') && row?.kind === 'folder') {
      setFolderOpen(group, row.path, key === 'Right');
    } else if (key === 'Up' && active === 0) onLeave(-1);
    else if (key === 'Down' && active === rows.length - 1) onLeave(1);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <GroupHead group={group} total={total} filter={filter} actions={actions} />
      <div
        ref={box}
        className="change-group"
        style={{ maxHeight: Math.ceil(rows.length / columns) * rowHeight }}
      >
        <VirtualList
          label={t(`groups.${group}`)}
          count={rows.length}
          rowHeight={rowHeight}
          columns={columns}
          active={active}
          isSelected={(index) => isSelected(at(index))}
          onPick={(index, pick) => {
            const row = at(index);
            pickRow(group, rows, row, pick);
            const isPlainClick = !pick.byKeyboard && !pick.range && !pick.toggle;
            if (row.kind === 'folder' && isPlainClick) setFolderOpen(group, row.path, !row.isOpen);
          }}
          onActivate={(index) => at(index).kind === 'file' && move(actedOn(at(index)))}
          menuFor={(index) => {
            const subjects = actedOn(at(index));
            if (!isSelected(at(index))) selectRow(group, at(index), false);
            return fileMenu({ group, rows: subjects, filter, root, actions, move: () => move(subjects) });
          }}
          onKeyDown={onKeyDown}
        >
          {(index) => <ChangeRow group={group} row={at(index)} onMove={() => move(actedOn(at(index)))} />}
        </VirtualList>
      </div>
    </>
  );
}
