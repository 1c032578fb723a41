import { X } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { useRead } from '../app/queries';
import { IconButton } from '../ui/Button';
import { Loaded } from '../ui/States';
import { Time } from '../ui/Time';
import { closeReview } from './actions';
import { ReviewButton } from './ReviewButton';

/** The reviews that were started and not closed. */
export function OpenReviews() {
  const { t } = useTranslation('review');
  return (
    <Loaded query={useRead('reviews.list', undefined)}>
      {(reviews) =>
        reviews.length > 0 && (
          <section className="open-reviews pane-body" aria-label={t('open.title')}>
            <h3 className="dim small">{t('open.title')}</h3>
            {reviews.map(({ name, title, base, target, hasMoved, tip, openedAt }) => (
              <div key={name} className="row">
                <ReviewButton title={title} target={target}>
                  {base && <span className="base dim small ellipsis">{t('against', { base })}</span>}{' '}
                  {tip === null ? (
                    <span className="push tag dim">{t('open.gone')}</span>
                  ) : hasMoved ? (
                    <span className="push tag warn">{t('open.moved')}</span>
                  ) : (
                    <Time className="push dim small" date={openedAt} short />
                  )}
                </ReviewButton>
                <IconButton
                  icon={X}
                  label={t('open.closeNamed', { title })}
                  onClick={() => closeReview(name)}
                />
              </div>
            ))}
          </section>
        )
      }
    </Loaded>
  );
}
