import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import type { ReflogEntry } from '../../core/schemas/refs';
import { copyText } from '../app/desktop';
import { show } from '../app/navigation';
import { useRead, useRefs } from '../app/queries';
import { proposePlan } from '../plans/propose';
import { Empty, Loaded } from '../ui/States';
import { Time } from '../ui/Time';
import { VirtualList } from '../ui/VirtualList';
import { createBranchAt } from './actions';

const pageSize = 500;

function ReflogList({ entries, onReach }: { entries: ReflogEntry[]; onReach(index: number): void }) {
  const { t } = useTranslation('refs');
  const [active, setActive] = useState(-1);
  const at = (index: number) => entries[index] as ReflogEntry;
  if (entries.length === 0) return <Empty title={t('reflog.none')} />;

  function menuFor({ id }: ReflogEntry) {
    return [
      { label: t('reflog.show'), run: () => show({ kind: 'commit', id }) },
      { label: t('branchFromHere'), run: () => createBranchAt(id) },
      { label: t('reflog.cherryPick'), run: () => proposePlan({ kind: 'cherry-pick', commits: [id] }) },
      { label: t('reflog.reset'), run: () => proposePlan({ kind: 'reset', target: id, mode: 'hard' }) },
      { label: t('reflog.copyId'), run: () => copyText(id) },
    ];
  }

  return (
    <VirtualList
      label={t('reflog.title')}
      count={entries.length}
      active={active}
      onPick={setActive}
      onActivate={(index) => show({ kind: 'commit', id: at(index).id })}
      menuFor={(index) => menuFor(at(index))}
      onVisibleRange={(_, last) => onReach(last)}
    >
      {(index) => {
        const { id, action, subject, date } = at(index);
        return (
          <>
            <code className="dim">{shortId(id)}</code>{' '}
            <span className="ellipsis reflog-action" title={action}>
              {action}
            </span>{' '}
            <span className="ellipsis dim reflog-subject">{action.endsWith(subject) ? '' : subject}</span>{' '}
            <Time short className="dim small" date={date} />
          </>
        );
      }}
    </VirtualList>
  );
}

export function ReflogView() {
  const { t } = useTranslation('refs');
  const [ref, setRef] = useState('HEAD');
  const [limit, setLimit] = useState(pageSize);
  const branches = (useRefs().data ?? []).filter(({ kind }) => kind === 'branch');
  const reflog = useRead('reflog.read', { ref, limit }, { keepPrevious: true });
  return (
    <div className="pane">
      <div className="pane-head">
        <h2>{t('reflog.title')}</h2>
        <span className="dim small ellipsis">{t('reflog.hint')}</span>
        <select
          className="input small push"
          aria-label={t('reflog.of')}
          value={ref}
          onChange={(event) => setRef(event.target.value)}
        >
          <option>HEAD</option>
          {branches.map(({ fullName, name }) => (
            <option key={fullName} value={fullName}>
              {name}
            </option>
          ))}
        </select>
      </div>
      <Loaded query={reflog}>
        {(entries) => (
          <ReflogList
            key={ref}
            entries={entries}
            onReach={(index) => index >= limit - 1 && setLimit(limit * 2)}
          />
        )}
      </Loaded>
    </div>
  );
}
