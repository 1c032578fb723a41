import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { journalPage } from '../../core/api/plans';
import type { JournalEntry } from '../../core/schemas/journal';
import { runCommand } from '../app/commands';
import { translateMessage } from '../app/language';
import { useRead } from '../app/queries';
import { Button } from '../ui/Button';
import { formatBytes } from '../ui/bytes';
import { Empty, Loaded } from '../ui/States';
import { Time } from '../ui/Time';
import { VirtualList } from '../ui/VirtualList';
import { EntryDetails } from './EntryDetails';
import { StateTag } from './StateTag';

function Timeline({ entries }: { entries: readonly JournalEntry[] }) {
  const { t } = useTranslation('plans');
  const [chosen, setChosen] = useState<string>();
  const active = Math.max(
    0,
    entries.findIndex(({ id }) => id === chosen),
  );
  const entry = entries[active];
  if (!entry) return <Empty title={t('journal.empty')}>{t('journal.emptyExplanation')}</Empty>;
  return (
    <>
      <VirtualList
        className="timeline"
        label={t('journal.title')}
        count={entries.length}
        active={active}
        onPick={(index) => setChosen(entries[index]?.id)}
      >
        {(index) => {
          const row = entries[index];
          return (
            row && (
              <>
                <span className="mark" data-state={row.state} />
                <span className={row.state === 'undone' ? 'ellipsis dim' : 'ellipsis'}>
                  {translateMessage(row.summary)}
                </span>
                {row.state !== 'done' && <StateTag state={row.state} />}
                <Time className="push dim small" date={row.createdAt} short />
              </>
            )
          );
        }}
      </VirtualList>
      <EntryDetails key={entry.id} entry={entry} isLatest={active === 0} />
    </>
  );
}

export function JournalView() {
  const { t } = useTranslation('plans');
  const space = useRead('journal.space', undefined).data;
  const [limit, setLimit] = useState(journalPage);
  const journal = useRead('journal.read', limit === journalPage ? undefined : { limit });
  return (
    <>
      <header className="pane-head">
        <h2>{t('journal.title')}</h2>
        {space && (
          <span className="push dim small ellipsis">
            {t('journal.space', {
              used: formatBytes(space.usedBytes),
              limit: formatBytes(space.limitBytes),
              count: space.maxAgeDays,
            })}
          </span>
        )}
        <Button variant="quiet" className={space ? '' : 'push'} onClick={() => runCommand('settings')}>
          {t('journal.limits')}
        </Button>
        {journal.data?.entries.length === limit && (
          <Button variant="quiet" onClick={() => setLimit(limit * 4)}>
            {t('journal.older')}
          </Button>
        )}
      </header>
      <Loaded query={journal}>{({ entries }) => <Timeline entries={entries} />}</Loaded>
    </>
  );
}
