import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { Button } from '../ui/Button';

/** Shows the one result that keeps both sides' imports. It is applied only when the user asks. */
export function CertainOffer({ lines, onAccept }: { lines: readonly string[]; onAccept(): void }) {
  const { t } = useTranslation('conflicts');
  useCommand({
    id: 'conflict.certain',
    title: t('certain.command'),
    menu: 'repository',
    shortcut: 'Alt+3',
    run: onAccept,
  });
  return (
    <section className="conflict-offer" aria-label={t('certain.label')}>
      <div className="line">
        <span className="ellipsis">{t('certain.reason')}</span>
        <Button className="push" variant="primary" title="Alt+3" onClick={onAccept}>
          {t('certain.accept')}
        </Button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <pre tabIndex={0}>{lines.join('\n')}</pre>
    </section>
  );
}
