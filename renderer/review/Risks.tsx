import { TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Risk } from '../../core/schemas/graph';
import { translateMessage } from '../app/language';
import type { ViewOf } from '../app/views';
import { Checking } from '../graph/Checking';
import { showSource } from '../graph/pages';
import { SourceLocation } from '../graph/SourceLocation';
import { Button } from '../ui/Button';
import type { Shown } from './shown';
import { riskButtons } from './slots';

/** Room for one line is always kept, so that the files below stay still when the graph answers. */
export function Risks({ view, shown: { plan, ends } }: { view: ViewOf<'review'>; shown: Shown }) {
  const { t } = useTranslation(['review', 'graph', 'common']);
  const [isOpen, setIsOpen] = useState(false);
  const { risks = [], totalRisks = 0, notChecked = [] } = plan.data ?? {};

  function row(risk: Risk, index: number) {
    const text = translateMessage(risk.message);
    const place = risk.sites[0] ?? risk;
    const tone = { high: 'bad', medium: 'warn', low: 'dim' }[risk.severity];
    return (
      <div key={index} className="line">
        <button
          type="button"
          className={`risk ${tone}`}
          title={text}
          onClick={() => showSource({ ...place, rev: ends.to })}
        >
          <TriangleAlert className={tone} />
          <span className={isOpen ? '' : 'ellipsis'}>
            {text} {isOpen && <SourceLocation {...place} className="chip" />}
          </span>
        </button>
        <riskButtons.Outlet view={view} risk={risk} />
        {index === 0 && (
          <Button variant="quiet" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
            {isOpen ? t('risks.less') : totalRisks > 1 ? `+${totalRisks - 1}` : t('risks.more')}
          </Button>
        )}
      </div>
    );
  }

  function summary() {
    if (plan.isError)
      return (
        <span className="ellipsis bad" title={plan.error.message}>
          {t('risks.failed')}
        </span>
      );
    if (!plan.data) return <Checking channel="reading.plan" input={ends} />;
    if (!plan.data.hasCode) return t('risks.noCode');
    return t(notChecked.length > 0 ? 'risks.noneInPart' : 'risks.none');
  }

  return (
    <section className="review-risks" aria-label={t('risks.title')} aria-busy={plan.isPending}>
      {risks.length === 0 && (
        <p className="line dim small">
          {summary()}
          {plan.isError && (
            <Button variant="quiet" onClick={() => void plan.refetch()}>
              {t('common:retry')}
            </Button>
          )}
        </p>
      )}
      {(isOpen ? risks : risks.slice(0, 1)).map(row)}
      {isOpen && totalRisks > risks.length && (
        <p className="line dim small">{t('graph:review.more', { amount: totalRisks - risks.length })}</p>
      )}
    </section>
  );
}
