import { hashKey } from '@tanstack/react-query';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { ViewOf } from '../app/navigation';
import { FileList } from '../diff/FileList';
import { Empty, Failure, Loading } from '../ui/States';
import { useShown } from './shown';
import { reviewBanners, reviewButtons } from './slots';
import './review.css';

export function ReviewView({ view }: { view: ViewOf<'review'> }) {
  const { t } = useTranslation('review');
  const [list, setList] = useState<HTMLElement | null>(null);
  const { ends, query, isReady, entries, marks } = useShown(view);
  if (query.isError) return <Failure error={query.error} onRetry={() => void query.refetch()} />;
  if (!isReady) return <Loading />;
  return (
    <div className="pane diff">
      <reviewBanners.Outlet view={view} entries={entries} />
      <div className="review-toolbar line">
        <span className="push line">
          <reviewButtons.Outlet view={view} entries={entries} />
        </span>
      </div>
      <div ref={setList} className="pane-body diff-list">
        {list && (
          <FileList key={hashKey([ends])} list={list} entries={entries} target={view} marks={marks}>
            {entries.length === 0 && <Empty title={t('noChanges')} />}
          </FileList>
        )}
      </div>
    </div>
  );
}
