import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { show, useView, type ViewOf } from '../app/navigation';
import { PathLabel, visibleName } from '../ui/PathLabel';
import { VirtualList } from '../ui/VirtualList';
import { StartReview } from './StartReview';
import { useShown } from './shown';
import { reviewHead } from './slots';
import './review.css';

function OpenReview({ view }: { view: ViewOf<'review'> }) {
  const { t } = useTranslation('review');
  const { entries } = useShown(view);
  return (
    <>
      <header className="review-head stack">
        <h2 className="ellipsis">{visibleName(view.review.title)}</h2>
        <reviewHead.Outlet view={view} entries={entries} />
      </header>
      <VirtualList
        label={t('files')}
        count={entries.length}
        active={entries.findIndex(({ file }) => file.path === view.path)}
        onPick={(index) => show({ ...view, path: entries[index]?.file.path }, { replace: true })}
      >
        {(index) => <PathLabel path={entries[index]?.file.path ?? ''} />}
      </VirtualList>
    </>
  );
}

/** Review's left column. It keeps its review while the detail pane shows something else, such as a definition. */
export function ReviewPane() {
  const view = useView();
  const [last, setLast] = useState<ViewOf<'review'>>();
  if (view?.kind === 'review' && view !== last) setLast(view);
  return <div className="pane review-pane">{last ? <OpenReview view={last} /> : <StartReview />}</div>;
}
