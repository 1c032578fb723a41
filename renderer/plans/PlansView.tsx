import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { PlanHeading } from '../../core/api/plans';
import { translateMessage } from '../app/language';
import { show, type ViewOf } from '../app/navigation';
import { useRead } from '../app/queries';
import { Button } from '../ui/Button';
import { Empty, Loaded } from '../ui/States';
import { Time } from '../ui/Time';
import { PlanCard } from './PlanCard';
import { isOpen, StateTag } from './StateTag';

const mostCards = 5;
const mostEarlier = 30;

function Headings({ title, plans }: { title: string; plans: readonly PlanHeading[] }) {
  if (plans.length === 0) return null;
  return (
    <div className="plan-headings">
      <h3 className="dim small">{title}</h3>
      {plans.map(({ id, summary, state, createdAt }) => (
        <button key={id} type="button" className="row" onClick={() => show({ kind: 'plans', id })}>
          <span className="ellipsis">{translateMessage(summary)}</span>
          <Time className="push dim small" date={createdAt} short />
          <StateTag state={state} />
        </button>
      ))}
    </div>
  );
}

function Queue({ plans, chosen }: { plans: readonly PlanHeading[]; chosen: string | undefined }) {
  const { t } = useTranslation('plans');
  // A card stays where it is once it is answered, and a new one goes last: nothing moves under the pointer.
  const [cards, setCards] = useState(chosen ? [chosen] : []);
  const others = plans.filter(({ id }) => !cards.includes(id));
  const waiting = others.filter(isOpen);
  const [next] = waiting;
  if (next && !chosen && cards.length < mostCards) setCards([...cards, next.id]);
  const wasWithdrawn = ({ origin, state }: PlanHeading) => origin === 'window' && state === 'rejected';
  const earlier = others.filter((plan) => !isOpen(plan) && !wasWithdrawn(plan)).slice(0, mostEarlier);
  return (
    <div className="pane-body stack plan-queue">
      {cards.length === 0 && <Empty title={t('empty.title')}>{t('empty.explanation')}</Empty>}
      {cards.map((id) => (
        <PlanCard key={id} id={id} />
      ))}
      <Headings title={t('alsoWaiting')} plans={waiting} />
      <Headings title={t('earlier')} plans={earlier} />
    </div>
  );
}

export function PlansView({ view }: { view: ViewOf<'plans'> }) {
  const { t } = useTranslation('plans');
  return (
    <>
      <header className="pane-head">
        <h2>{t('title')}</h2>
        <Button variant="quiet" className="push" onClick={() => show({ kind: 'journal' })}>
          {t('journal.show')}
        </Button>
      </header>
      <Loaded query={useRead('plans.list', undefined)}>
        {(plans) => <Queue key={view.id} plans={plans} chosen={view.id} />}
      </Loaded>
    </>
  );
}
