import { History, TriangleAlert, X } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { z } from 'zod';
import type { Offer } from '../../core/schemas/journal';
import { firstFew } from '../../core/schemas/text';
import { translateMessage } from '../app/language';
import { show } from '../app/navigation';
import { createPreference } from '../app/preferences';
import { useRead, useWrite } from '../app/queries';
import { useRepository, useSettings } from '../app/window-state';
import { Button, IconButton } from '../ui/Button';
import { visibleName } from '../ui/PathLabel';
import { runPlan } from './propose';

const mostFilesNamed = 3;
const isExplained = createPreference('recordExplained', z.boolean(), false);

/** Says, until it is answered, what is recorded and where. */
function FirstUse({ folder }: { folder: string }) {
  const { t } = useTranslation('record');
  const write = useWrite('settings.write');
  const turnOff = () =>
    write.mutate(
      { key: 'journal.record', value: false, scope: 'global' },
      { onSuccess: () => isExplained.set(true) },
    );
  return (
    <section className="banner small first-record" aria-label={t('firstUse.title')}>
      <History className="dim" />
      <p>{t('firstUse.explanation', { folder })}</p>
      <Button className="push" onClick={turnOff}>
        {t('firstUse.turnOff')}
      </Button>
      <Button onClick={() => isExplained.set(true)}>{t('firstUse.keepOn')}</Button>
    </section>
  );
}

function OfferBanner({ offer: { id, summary, files }, earlier }: { offer: Offer; earlier: number }) {
  const { t } = useTranslation('record');
  const decline = useWrite('journal.declineOffers');
  return (
    <div className="banner" role="alert">
      <TriangleAlert className="warn" />
      <p className="ellipsis">
        {translateMessage(summary)}{' '}
        <span className="dim">
          {files.length > 0 && '· '}
          {firstFew(files.map(visibleName), mostFilesNamed).join(', ')}
        </span>
      </p>
      {earlier > 0 && <span className="tag">{t('earlierLosses', { count: earlier })}</span>}
      <Button
        className="push"
        variant="primary"
        onClick={() => runPlan({ kind: 'restore-record', record: id, lost: true })}
      >
        {t('bringBack')}
      </Button>
      <Button onClick={() => show({ kind: 'activity', id })}>{t('show')}</Button>
      <IconButton icon={X} label={t('decline')} onClick={() => decline.mutate(undefined)} />
    </div>
  );
}

/** Offers back work that has disappeared, and says when recording begins or has stopped. */
export function RecordBanners() {
  const { t } = useTranslation('record');
  const { readOnly } = useRepository();
  const isOn = useSettings()['journal.record'];
  const isFirstUse = !isExplained.useValue();
  const status = useRead('journal.recording', undefined).data;
  // A read-only repository has a banner of its own.
  if (!status || readOnly) return null;
  const { folder, offers, stopped } = status;
  return (
    <>
      {isOn && isFirstUse && <FirstUse folder={folder} />}
      {isOn && stopped && (
        <div className="banner small" role="alert">
          <TriangleAlert className="warn" />
          <p>
            {t('stopped', {
              reason: translateMessage(stopped.message),
              hint: translateMessage(stopped.hint),
            })}
          </p>
        </div>
      )}
      {offers[0] && <OfferBanner offer={offers[0]} earlier={offers.length - 1} />}
    </>
  );
}
