import { useTranslation } from 'react-i18next';
import { Button } from '../ui/Button';
import { ProgramOutput } from '../ui/States';

/** Offers a suggested message when the user has already typed one. */
export function Suggestion({ text, onUse, onDismiss }: { text: string; onUse(): void; onDismiss(): void }) {
  const { t } = useTranslation('changes');
  return (
    <section className="commit-popover" aria-label={t('suggest.title')}>
      <ProgramOutput text={text} />
      <div className="line">
        <Button variant="primary" onClick={onUse}>
          {t('suggest.use')}
        </Button>
        <Button className="push" onClick={onDismiss}>
          {t('suggest.keep')}
        </Button>
      </div>
    </section>
  );
}
