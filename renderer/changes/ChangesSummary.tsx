import './changes.css';
import { type KeyboardEvent, useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import { compareNames } from '../../core/schemas/paths';
import { runCommand } from '../app/commands';
import { AfterFirstPaint } from '../app/first-paint';
import { currentView, currentWorkspace, show, showWorkspace, useView } from '../app/navigation';
import { useStatus } from '../app/queries';
import { useRepository } from '../app/window-state';
import { Button } from '../ui/Button';
import { ChangeLetter, PathLabel } from '../ui/PathLabel';
import { VirtualList } from '../ui/VirtualList';
import { useFileActions } from './file-actions';
import { fileMenu } from './file-menu';
import { LeftBehind } from './LeftBehind';
import { fileRows, rowHeight } from './rows';
import { viewOfFile } from './selection';

const mostFiles = 5;

/** The first few changed files, above the branches. A file's diff is shown beside History. */
export function ChangesSummary() {
  const { t } = useTranslation('changes');
  const { data: status, isError } = useStatus();
  const { readOnly, root } = useRepository();
  const actions = useFileActions();
  const view = useView();
  const total = status?.totals.files ?? 0;
  const rows = useMemo(() => {
    // Conflicts come first. The others are in the order of their paths, so that staging one does not move it.
    const all = (['conflicted', 'unstaged', 'staged'] as const).flatMap((group) =>
      fileRows(status?.files ?? [], group)
        .slice(0, mostFiles)
        .map((row) => ({ ...row, group })),
    );
    return all
      .filter((row) => row === all.find(({ path }) => path === row.path))
      .sort(
        (one, other) =>
          Number(other.group === 'conflicted') - Number(one.group === 'conflicted') ||
          compareNames(one.path, other.path),
      )
      .slice(0, mostFiles);
  }, [status]);
  const shownPath = view?.kind === 'working' || view?.kind === 'conflict' ? view.path : undefined;
  const active = rows.findIndex(({ path }) => path === shownPath);

  function open(index: number, workspace: 'history' | 'changes', replace = false) {
    const row = rows[index];
    if (row)
      show(viewOfFile(row.group, row.path), { replace, ...(row.group !== 'conflicted' && { workspace }) });
  }

  /** Stages or unstages a file. If its diff is shown, that follows it. */
  async function move(row: (typeof rows)[number] | undefined) {
    if (!row || row.group === 'conflicted') return;
    const { group, path } = row;
    const isDone = await actions.move(group, { paths: [path] });
    const shown = currentView('history');
    if (isDone && currentWorkspace() === 'history' && shown?.kind === 'working' && shown.path === path)
      show({ ...shown, staged: group !== 'staged' }, { replace: true });
  }

  function menuFor(index: number) {
    const row = rows[index];
    return row
      ? fileMenu({ group: row.group, rows: [row], filter: '', root, actions, move: () => move(row) })
      : [];
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[active];
    if (!row || row.group === 'conflicted') return;
    if (event.key === ' ') void move(row);
    else if (event.key === 'Delete') actions.discard([row.group], { paths: [row.path] });
    else return;
    event.preventDefault();
  }

  return (
    <div className="changes-summary">
      <header className="pane-head">
        <h2>{t('title')}</h2>
        <span className={isError ? 'bad ellipsis' : 'dim ellipsis'}>
          {isError ? t('unread') : total > 0 ? t('amount', { amount: total }) : status && t('none')}
        </span>
        {(isError || (total > 0 && !readOnly)) && (
          <Button
            variant="quiet"
            className="push leading"
            onClick={() => (isError ? showWorkspace('changes') : runCommand('changes.summary'))}
          >
            {t(isError ? 'showWhy' : 'goToCommit')}
          </Button>
        )}
      </header>
      {rows.length > 0 && (
        <div className="change-group" style={{ height: rows.length * rowHeight }}>
          <VirtualList
            label={t('firstFiles')}
            count={rows.length}
            rowHeight={rowHeight}
            active={active}
            onPick={(index, { byKeyboard }) => open(index, 'history', byKeyboard)}
            onActivate={(index) => open(index, 'changes')}
            menuFor={menuFor}
            onKeyDown={onKeyDown}
          >
            {(index) =>
              rows[index] && (
                <>
                  <span className="change-name line">
                    <PathLabel path={rows[index].path} />
                  </span>
                  {rows[index].group === 'staged' && <span className="dim small">{t('groups.staged')}</span>}
                  <ChangeLetter kind={rows[index].change} />
                </>
              )
            }
          </VirtualList>
        </div>
      )}
      {total > rows.length && (
        <Button variant="quiet" className="changes-more" onClick={() => showWorkspace('changes')}>
          {t('moreFiles', { amount: total - rows.length })}
        </Button>
      )}
      <AfterFirstPaint>
        <LeftBehind />
      </AfterFirstPaint>
    </div>
  );
}
