import { TriangleAlert } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { InterruptedRun } from '../../core/schemas/journal';
import { translateMessage } from '../app/language';
import { show } from '../app/navigation';
import { useRead, useWrite } from '../app/queries';
import { Button } from '../ui/Button';

function Banner({ run: { entry, plan, summary } }: { run: InterruptedRun }) {
  const { t } = useTranslation('plans');
  const recover = useWrite('journal.recover');
  return (
    <div className="banner" role="alert">
      <TriangleAlert className="warn" />
      <p>{t('interrupted.explanation', { summary: translateMessage(summary) })}</p>
      {(['finish', 'go-back'] as const).map((choice) => (
        <Button
          key={choice}
          className={choice === 'finish' ? 'push' : ''}
          disabled={recover.isPending}
          busy={recover.isPending && recover.variables.choice === choice}
          onClick={() => {
            // The banner goes as soon as the work begins, so the outcome is shown elsewhere.
            show(plan ? { kind: 'plans', id: plan } : { kind: 'journal' });
            recover.mutate({ entry, choice });
          }}
        >
          {t(`interrupted.${choice}`)}
        </Button>
      ))}
    </div>
  );
}

/** Offers a way on from each operation whose process died. */
export function InterruptedBanner() {
  return useRead('journal.interrupted', undefined).data?.map((run) => <Banner key={run.entry} run={run} />);
}
