import { use } from 'react';
import { useTranslation } from 'react-i18next';
import { ShownContext } from '../app/pane-context';
import { useRead } from '../app/queries';
import { visibleName } from '../ui/PathLabel';
import { Failure } from '../ui/States';
import { startReview } from './actions';
import { reviewIcons } from './StartReview';

/** The way back to comments that were left unresolved in a closed review. */
export function ClosedReviews() {
  const { t } = useTranslation(['review', 'comments']);
  const { data: reviews, error } = useRead('reviews.closed', undefined, { enabled: use(ShownContext) });
  if (error) return <Failure error={error} />;
  if (!reviews?.length) return null;
  return (
    <details className="open-reviews closed-reviews">
      <summary className="dim small">{t('open.closed', { amount: reviews.length })}</summary>
      {reviews.map(({ name, title, target, openComments }) => {
        const Icon = reviewIcons[target.kind];
        return (
          <div key={name} className="row">
            <button
              type="button"
              className="line"
              title={visibleName(title)}
              onClick={() => startReview(target)}
            >
              <Icon className="dim" />
              <span className="ellipsis">{visibleName(title)}</span>{' '}
              <span className="push dim small">{t('comments:count', { count: openComments })}</span>
            </button>
          </div>
        );
      })}
    </details>
  );
}
