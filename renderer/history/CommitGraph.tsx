import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import { type FirstPage, mostRows } from '../../core/schemas/history';
import { useIsPainted } from '../app/first-paint';
import { showByDefault, useViewKind } from '../app/navigation';
import { useStatus } from '../app/queries';
import { useApi } from '../app/window-state';
import { Empty, Failure } from '../ui/States';
import { Ancestry } from './ancestry';
import { CommitList, type ListRef } from './CommitList';
import { layOutLanes } from './lanes';
import { type HistoryRows, indexRows, withOlderRows } from './rows';

const idleSliceMs = 8;

function useAncestry(rev: string | null, { version, isWhole }: FirstPage) {
  const api = useApi();
  // On a huge repository the walk would compete for a processor with the status, which the user needs first.
  const hasStatus = !useStatus().isPending;
  const isPainted = useIsPainted();
  return useQuery({
    queryKey: ['history.ancestry', rev, version],
    async queryFn({ signal }) {
      const ancestry = new Ancestry();
      await api('history.ancestry', { rev }, { signal, onProgress: (lines) => ancestry.add(lines) });
      return ancestry;
    },
    enabled: !isWhole && hasStatus && isPainted,
    placeholderData: keepPreviousData,
  });
}

function useLanes(rows: HistoryRows, trunk: string | undefined) {
  const lanes = useMemo(() => layOutLanes(rows, trunk), [rows, trunk]);
  useEffect(() => {
    let waiting = requestIdleCallback(function goOn() {
      const until = performance.now() + idleSliceMs;
      while (performance.now() < until) if (!lanes.advance()) return;
      waiting = requestIdleCallback(goOn);
    });
    return () => cancelIdleCallback(waiting);
  }, [lanes]);
  return lanes;
}

/** Shows the first page of commits at once, and the whole history as soon as Git has listed it. */
export function CommitGraph({ rev, page, list }: { rev: string | null; page: FirstPage; list: ListRef }) {
  const { t } = useTranslation('history');
  const { commits, isWhole, head } = page;
  const walk = useAncestry(rev, page);
  const { data: walked, isPlaceholderData: isOlder } = walk;
  const rows = useMemo(() => {
    if (isWhole || !walked) return indexRows(commits);
    return isOlder ? withOlderRows(commits, walked) : walked;
  }, [commits, isWhole, isOlder, walked]);
  const newest = rows.at(0)?.id;
  const lanes = useLanes(rows, rev === null && head ? head : newest);

  const isPainted = useIsPainted();
  const isNothingShown = useViewKind() === undefined;
  // The newest commit of all branches is often somebody else's.
  const first = head && commits.some(({ id }) => id === head) ? head : newest;
  useEffect(() => {
    if (isPainted && isNothingShown && first) showByDefault('history', { kind: 'commit', id: first });
  }, [isPainted, isNothingShown, first]);

  if (!newest) return <Empty title={t('empty')}>{t('emptyHint')}</Empty>;
  return (
    <>
      <div className="history-progress" data-busy={walk.isFetching} />
      <CommitList rows={rows} page={page} lanes={lanes} list={list} />
      {walk.error && <Failure error={walk.error} onRetry={() => void walk.refetch()} />}
      {rows.length >= mostRows && <p className="history-note dim small">{t('tooLong')}</p>}
      {page.isShallow && <p className="history-note dim small">{t('shallow')}</p>}
    </>
  );
}
