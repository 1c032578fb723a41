import './changes.css';
import { useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import { changeGroups } from '../../core/schemas/changes';
import { runCommand } from '../app/commands';
import { AfterFirstPaint } from '../app/first-paint';
import { show, showWorkspace, useView } from '../app/navigation';
import { useStatus } from '../app/queries';
import { useRepository } from '../app/window-state';
import { Button } from '../ui/Button';
import { ChangeLetter, PathLabel } from '../ui/PathLabel';
import { VirtualList } from '../ui/VirtualList';
import { LeftBehind } from './LeftBehind';
import { fileRows, rowHeight } from './rows';
import { viewOfFile } from './selection';

const mostFiles = 5;

/** The first few changed files, above the branches. A file's diff is shown beside History. */
export function ChangesSummary() {
  const { t } = useTranslation('changes');
  const { data: status, isError } = useStatus();
  const { readOnly } = useRepository();
  const view = useView();
  const total = status?.totals.files ?? 0;
  const rows = useMemo(() => {
    const all = changeGroups.flatMap((group) =>
      fileRows(status?.files ?? [], group)
        .slice(0, mostFiles)
        .map((row) => ({ ...row, group })),
    );
    return all.filter((row) => row === all.find(({ path }) => path === row.path)).slice(0, mostFiles);
  }, [status]);
  const shownPath = view?.kind === 'working' || view?.kind === 'conflict' ? view.path : undefined;

  function open(index: number, workspace: 'history' | 'changes', replace = false) {
    const row = rows[index];
    if (row)
      show(viewOfFile(row.group, row.path), { replace, ...(row.group !== 'conflicted' && { workspace }) });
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
            active={rows.findIndex(({ path }) => path === shownPath)}
            onPick={(index, { byKeyboard }) => open(index, 'history', byKeyboard)}
            onActivate={(index) => open(index, 'changes')}
          >
            {(index) =>
              rows[index] && (
                <>
                  <span className="change-name line">
                    <PathLabel path={rows[index].path} />
                  </span>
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
