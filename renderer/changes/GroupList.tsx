import { type KeyboardEvent, useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import type { ChangeGroup } from '../../core/schemas/changes';
import { shortcutOf } from '../app/keys';
import { useRepository, useWindowState } from '../app/window-state';
import { Button } from '../ui/Button';
import { rowHeight, VirtualList } from '../ui/VirtualList';
import { ChangeRow } from './ChangeRow';
import type { FileActions } from './file-actions';
import { fileMenu } from './file-menu';
import { setFolderOpen } from './listing';
import { holds, type Row } from './rows';
import { moveTo, pickRow, selectAll, useSelection } from './selection';

interface GroupListProps {
  group: ChangeGroup;
  rows: readonly Row[];
  total: number;
  filter: string;
  actions: FileActions;
  /** The arrow keys went past the first or the last row. */
  onLeave(step: -1 | 1): void;
}

export function GroupList({ group, rows, total, filter, actions, onLeave }: GroupListProps) {
  const { t } = useTranslation('changes');
  const { root } = useRepository();
  const isMac = useWindowState().platform === 'mac';
  const box = useRef<HTMLDivElement>(null);
  const selection = useSelection((current) => (current.group === group ? current : null));
  const active = selection ? rows.findIndex(({ path }) => path === selection.active) : -1;
  const at = (index: number) => rows[index] as Row;
  const isSelected = ({ path }: Row) => selection?.paths.has(path) ?? false;
  const actedOn = (row: Row) => (isSelected(row) ? rows.filter(isSelected) : [row]);

  useEffect(() => {
    if (!selection?.wantsFocus) return;
    box.current?.querySelector<HTMLElement>('[role=listbox]')?.focus();
    useSelection.setState({ wantsFocus: false });
  }, [selection?.wantsFocus]);

  /** The selection steps to the next row at once, so that Space can be pressed again; with none left, it follows. */
  function move(moved: readonly Row[]) {
    if (group === 'conflicted' || moved.length === 0) return;
    const pick = { paths: moved.map(({ path }) => path), filter };
    const [paths, folders] = [new Set(pick.paths), moved.filter(({ kind }) => kind === 'folder')];
    const stays = (row: Row) => !paths.has(row.path) && !folders.some((folder) => holds(folder, row));
    const current = rows[active];
    if (!current || stays(current)) return actions.move(group, pick);
    const isNext = (row: Row) => row.kind === 'file' && stays(row);
    const next = rows.slice(active).find(isNext) ?? rows.findLast(isNext);
    if (next) moveTo(group, next, false);
    const hasFocus = box.current?.contains(document.activeElement) ?? false;
    actions.move(
      group,
      pick,
      () => next || moveTo(group === 'staged' ? 'unstaged' : 'staged', current, hasFocus),
    );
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
      <div className="change-group-head line">
        <h3 className={group === 'conflicted' ? 'bad' : 'dim'}>{t(`groups.${group}`)}</h3>
        <span className="dim small">{t('amount', { amount: total })}</span>
        {group !== 'conflicted' && (
          <Button
            variant="quiet"
            className="push"
            busy={actions.isMoving(group)}
            onClick={() => actions.move(group, { filter })}
          >
            {t(filter ? `moveMatching.${group}` : `moveAll.${group}`)}
          </Button>
        )}
      </div>
      <div ref={box} className="change-group" style={{ maxHeight: rows.length * rowHeight }}>
        <VirtualList
          label={t(`groups.${group}`)}
          count={rows.length}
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
