import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { SyncDetails } from '../../core/api/network';
import { type Commit, shortId } from '../../core/schemas/git';
import type { MenuItem } from '../app/menu-item';
import { show } from '../app/navigation';
import { Button } from '../ui/Button';
import { PathLabel } from '../ui/PathLabel';
import { Time } from '../ui/Time';
import { rowHeight, VirtualList } from '../ui/VirtualList';

const rowsShown = 8;

interface SyncListProps<Item> {
  title: string;
  items: readonly Item[];
  total?: number;
  action?: ReactNode;
  onOpen(item: Item): void;
  menuFor?(item: Item): MenuItem[];
  children(item: Item): ReactNode;
}

function SyncList<Item>({
  title,
  items,
  total = items.length,
  action,
  onOpen,
  menuFor,
  children,
}: SyncListProps<Item>) {
  const { t } = useTranslation('network');
  const [active, setActive] = useState(-1);
  const at = (index: number) => items[index] as Item;
  if (items.length === 0) return null;
  return (
    <div className="sync-list">
      <div className="pane-head">
        <h3>{title}</h3>
        <span className="dim">{total}</span>
        {total > items.length && (
          <span className="dim small ellipsis">{t('sync.newest', { shown: items.length })}</span>
        )}
        {action}
      </div>
      <div className="pane" style={{ height: Math.min(items.length, rowsShown + 0.5) * rowHeight }}>
        <VirtualList
          label={title}
          count={items.length}
          active={active}
          // Opening a row replaces this view, so the arrow keys only move.
          onPick={(index, { byKeyboard }) => (byKeyboard ? setActive(index) : onOpen(at(index)))}
          onActivate={(index) => onOpen(at(index))}
          menuFor={menuFor && ((index) => menuFor(at(index)))}
        >
          {(index) => children(at(index))}
        </VirtualList>
      </div>
    </div>
  );
}

function CommitRow({ commit: { id, subject, author, date } }: { commit: Commit }) {
  return (
    <>
      <span className="mono dim">{shortId(id)}</span>{' '}
      <span className="subject ellipsis" title={subject}>
        {subject}
      </span>{' '}
      <span className="author dim small ellipsis">{author}</span>{' '}
      <Time short className="dim small" date={date} />
    </>
  );
}

/** What each side has that the other lacks, and the files that both changed. */
export function SyncLists({ status }: { status: SyncDetails }) {
  const { t } = useTranslation('network');
  const sides = {
    incoming: { total: status.behind, name: status.upstream ?? '' },
    outgoing: { total: status.ahead, name: status.branch ?? '' },
  };
  const { rebase, merge } = status.conflictsByStrategy;
  const conflicting = new Set(
    (status.rewritten ? status.conflicts : [...rebase, ...merge]).flatMap(({ paths }) => paths),
  );

  function showSide(side: keyof typeof sides, path?: string) {
    const to = status.tips[side];
    const labels = { from: t('sync.base'), to: sides[side].name };
    if (to) show({ kind: 'compare', from: status.base, to, labels, path });
  }

  return (
    <>
      {(['incoming', 'outgoing'] as const).map((side) => (
        <SyncList
          key={side}
          title={t(`sync.${side}`)}
          items={status[side]}
          total={sides[side].total}
          action={
            <Button variant="quiet" className="push" onClick={() => showSide(side)}>
              {t('sync.viewChanges')}
            </Button>
          }
          onOpen={({ id }) => show({ kind: 'commit', id })}
        >
          {(commit) => <CommitRow commit={commit} />}
        </SyncList>
      ))}
      <SyncList
        title={t('sync.touchedByBoth')}
        items={status.touchedByBoth.toSorted(
          (one, other) => Number(conflicting.has(other)) - Number(conflicting.has(one)),
        )}
        onOpen={(path) => showSide('incoming', path)}
        menuFor={(path) => [
          { label: t('sync.theirChange'), run: () => showSide('incoming', path) },
          { label: t('sync.yourChange'), run: () => showSide('outgoing', path) },
        ]}
      >
        {(path) => (
          <>
            <PathLabel path={path} />{' '}
            {conflicting.has(path) && <span className="tag warn push">{t('sync.conflicts')}</span>}
          </>
        )}
      </SyncList>
    </>
  );
}
