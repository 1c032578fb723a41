import { X } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { useRead } from '../app/queries';
import { IconButton } from '../ui/Button';
import { visibleName } from '../ui/PathLabel';
import { Loaded } from '../ui/States';
import { Time } from '../ui/Time';
import { closeReview, startReview } from './actions';
import { reviewIcons } from './StartReview';

/** The reviews that were started and not closed. */
export function OpenReviews() {
  const { t } = useTranslation('review');
  return (
    <Loaded query={useRead('reviews.list', undefined)}>
      {(reviews) =>
        reviews.length > 0 && (
          <section className="open-reviews pane-body" aria-label={t('open.title')}>
            <h3 className="dim small">{t('open.title')}</h3>
            {reviews.map(({ name, title, base, target, hasMoved, tip, openedAt }) => {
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
                    {base && <span className="base dim small ellipsis">{t('against', { base })}</span>}{' '}
                    {tip === null ? (
                      <span className="push tag dim">{t('open.gone')}</span>
                    ) : hasMoved ? (
                      <span className="push tag warn">{t('open.moved')}</span>
                    ) : (
                      <Time className="push dim small" date={openedAt} short />
                    )}
                  </button>
                  <IconButton
                    icon={X}
                    label={t('open.closeNamed', { title })}
                    onClick={() => closeReview(name)}
                  />
                </div>
              );
            })}
          </section>
        )
      }
    </Loaded>
  );
}
