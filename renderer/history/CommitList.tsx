import {
  type KeyboardEvent,
  type RefObject,
  useDeferredValue,
  useImperativeHandle,
  useMemo,
  useRef,
  useState,
} from 'react';
import { useTranslation } from 'react-i18next';
import type { FirstPage } from '../../core/schemas/history';
import { runCommand } from '../app/commands';
import { copyText } from '../app/desktop';
import { useRefs } from '../app/queries';
import { usePrefetchedDiff } from '../diff/queries';
import { Failure } from '../ui/States';
import { rowHeight, VirtualList } from '../ui/VirtualList';
import { CommitRow } from './CommitRow';
import { useCommitDetails } from './commit-details';
import { useCommitEdits } from './commit-edits';
import { commitMenu } from './commit-menu';
import type { Lanes } from './lanes';
import { refsByCommit } from './RefLabels';
import { type HistoryRows, rowsOf } from './rows';
import { useScrollAnchor } from './scroll-anchor';
import { useCommitSelection, viewOfCommits } from './selection';

/** `enter` focuses the list, and selects the top visible row if none is active. */
export type ListRef = RefObject<{ enter(): void } | null>;

interface CommitListProps {
  rows: HistoryRows;
  page: FirstPage;
  lanes?: Lanes;
  list: ListRef;
}

export function CommitList({ rows, page, lanes, list }: CommitListProps) {
  const { t } = useTranslation('history');

  const refs = useDeferredValue(useRefs().data);
  const labels = useMemo(() => refsByCommit(refs ?? []), [refs]);
  const [inView, setInView] = useState<[number, number]>([0, 0]);
  const { detailsOf, query } = useCommitDetails(rows, inView, page.commits);
  const { view, lastPicked, ids, cursor, pick } = useCommitSelection(rows);
  const edits = useCommitEdits(rows, page, ids);
  const laneCount = useMemo(() => lanes?.widthOf(...inView) ?? 0, [lanes, inView]);
  const active = rows.indexOf(cursor);
  const scroller = useRef<HTMLDivElement>(null);
  const pickOnly = (index: number) => pick(index, { range: false, toggle: false, byKeyboard: false });
  useScrollAnchor(scroller, rows);
  usePrefetchedDiff(active < 0 ? undefined : rows.at(active + 1)?.id);
  useImperativeHandle(list, () => ({
    enter() {
      scroller.current?.focus();
      if (active < 0) pickOnly(Math.ceil((scroller.current?.scrollTop ?? 0) / rowHeight));
    },
  }));

  function menuFor(index: number) {
    const row = rows.at(index);
    if (!row) return [];
    const isAmongSeveral = ids.size > 1 && ids.has(row.id) && view?.kind === 'compare';
    if (!isAmongSeveral) pickOnly(index);
    return commitMenu({
      picked: isAmongSeveral ? rowsOf(rows, ids) : [row],
      view: isAmongSeveral ? view : viewOfCommits([row], false),
      parents: row.parents ?? detailsOf(row.id)?.parents,
      refs: (!isAmongSeveral && labels.get(row.id)) || [],
      head: page.head,
      edits: edits.menuItemsFor(isAmongSeveral ? ids : [row.id]),
    });
  }

  function onKeyDown(event: KeyboardEvent) {
    const { key, ctrlKey, metaKey, shiftKey } = event;
    if (key === 'c' && (ctrlKey || metaKey) && !shiftKey && ids.size > 0) copyText([...ids].join('\n'));
    else edits.onKeyDown(event);
  }

  function renderRow(index: number) {
    const { id = '', parents = [], event } = rows.at(index) ?? {};
    return (
      <CommitRow
        id={id}
        commit={detailsOf(id)}
        event={event}
        graph={lanes?.rowAt(index)}
        laneCount={laneCount}
        refs={labels.get(id)}
        isMerge={parents.length > 1}
        isHead={id === page.head}
        isDetachedHead={id === page.head && !page.branchRef}
      />
    );
  }

  return (
    <>
      <VirtualList
        ref={scroller}
        className="commits"
        label={t('commits')}
        count={rows.length}
        active={active}
        activeKey={lastPicked}
        isSelected={(index) => ids.has(rows.at(index)?.id ?? '')}
        onPick={pick}
        onActivate={() => void runCommand('diff.focus')}
        menuFor={menuFor}
        onKeyDown={onKeyDown}
        drag={edits.drag}
        onVisibleRange={(first, last) => setInView([first, last])}
      >
        {renderRow}
      </VirtualList>
      {query.error && <Failure error={query.error} onRetry={() => void query.refetch()} />}
    </>
  );
}
