import { useEffect, useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import type { FirstPage } from '../../core/schemas/history';
import { show, useView } from '../app/navigation';
import { useRead } from '../app/queries';
import { Empty, Failure } from '../ui/States';
import { CommitList, type ListRef } from './CommitList';
import { layOutLanes } from './lanes';
import { indexRows, parseAncestry, withOlderRows } from './rows';

/** The first page at once, and the whole history as soon as Git has walked it. */
export function CommitGraph({ rev, page, list }: { rev: string | null; page: FirstPage; list: ListRef }) {
  const { t } = useTranslation('history');
  const { version, commits, isWhole, head } = page;
  const walk = useRead('history.ancestry', { rev, version }, { enabled: !isWhole, keepPrevious: true });
  const walked = useMemo(() => indexRows(parseAncestry(walk.data ?? '')), [walk.data]);
  const isWalked = walk.isSuccess && !walk.isPlaceholderData;
  const rows = useMemo(() => {
    if (isWhole) return indexRows(commits);
    return isWalked ? walked : indexRows(withOlderRows(commits, walked));
  }, [commits, isWhole, isWalked, walked]);
  const newest = rows.list[0]?.id;
  const trunk = rev === null && head ? head : newest;
  const lanes = useMemo(() => layOutLanes(rows, trunk), [rows, trunk]);

  const isNothingShown = useView() === undefined;
  useEffect(() => {
    if (isNothingShown && newest) show({ kind: 'commit', id: newest });
  }, [isNothingShown, newest]);

  if (!newest) return <Empty title={t('empty')}>{t('emptyHint')}</Empty>;
  return (
    <>
      <div className="history-progress" data-busy={walk.isFetching} />
      <CommitList rows={rows} page={page} lanes={lanes} list={list} />
      {walk.error && <Failure error={walk.error} onRetry={() => void walk.refetch()} />}
      {page.isShallow && <p className="history-note dim small">{t('shallow')}</p>}
    </>
  );
}
