import './models.css';
import { useTranslation } from 'react-i18next';
import { useRead, useWrite } from '../app/queries';
import { Button } from '../ui/Button';

/**
 * Lists the rules that still hide files from tools although they are no longer in any file of the working
 * tree.
 */
export function HeldRules() {
  const { t } = useTranslation('settings');
  const { data = [], refetch } = useRead('rules.held', undefined);
  const forget = useWrite('rules.forget');
  if (data.length === 0) return null;
  const byRule = Map.groupBy(data, ({ file, rule }) => `${file}\n${rule}`);
  return (
    <section className="held-rules" aria-label={t('heldRules.title')}>
      <p>{t('heldRules.title')}</p>
      <p className="dim small">{t('heldRules.hint')}</p>
      {Array.from(byRule, ([key, [held]]) => {
        if (!held) return null;
        const { file, rule, kind, name } = held;
        return (
          <div key={key} className="held-rule">
            <div>
              <p className="mono">{rule}</p>
              <p className="dim small">
                {t(`heldRules.${kind}`, { file, name: kind === 'branch' ? name : name.slice(0, 7) })}
              </p>
            </div>
            <Button onClick={() => forget.mutate({ file, rule }, { onSuccess: () => refetch() })}>
              {t('heldRules.forget')}
            </Button>
          </div>
        );
      })}
    </section>
  );
}
