import { use } from 'react';
import { useTranslation } from 'react-i18next';
import { ShownContext } from '../app/pane-context';
import { useRead } from '../app/queries';
import { Failure } from '../ui/States';
import { ReviewButton } from './ReviewButton';

/** The way back to comments that were left unresolved in a closed review. */
export function ClosedReviews() {
  const { t } = useTranslation(['review', 'comments']);
  const { data: reviews, error } = useRead('reviews.closed', undefined, { enabled: use(ShownContext) });
  if (error) return <Failure error={error} />;
  if (!reviews?.length) return null;
  return (
    <details className="open-reviews closed-reviews">
      <summary className="dim small">{t('open.closed', { amount: reviews.length })}</summary>
      {reviews.map(({ name, title, target, openComments }) => (
        <div key={name} className="row">
          <ReviewButton title={title} target={target}>
            <span className="push dim small">{t('comments:count', { count: openComments })}</span>
          </ReviewButton>
        </div>
      ))}
    </details>
  );
}
