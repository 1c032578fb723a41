import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Plan } from '../../core/schemas/plan';
import { Refusal } from '../../core/schemas/refusal';
import { show } from '../app/navigation';
import { notify, notifyFailure } from '../app/notices';
import { useApi } from '../app/window-state';
import { Dialog } from '../ui/Dialog';
import { Failure, Loading } from '../ui/States';
import { PlanCard } from './PlanCard';
import { approve, showPlanResult, withdrawPlan } from './runs';

interface PlanDialogProps {
  /** Proposes the plan. Its signal aborts when the dialog is closed. */
  propose(signal: AbortSignal): Promise<Plan>;
  /** Gives the plan to run in place of the one that was approved, or none if the user must look again. */
  complete?(approved: Plan): Promise<Plan | undefined>;
  /** Called once the plan has run, to its end or to a pause. */
  onRun?: (() => void) | undefined;
  onClose(): void;
  /** Choices above the card. */
  children?: ReactNode;
}

/** The card of a plan that the user has just asked for. Closing it withdraws the plan. */
export function PlanDialog({ propose, complete, onRun, onClose, children }: PlanDialogProps) {
  const { t } = useTranslation('plans');
  const api = useApi();
  const [outcome, setOutcome] = useState<Plan | Refusal>();
  const presence = useRef<'open' | 'away' | 'closed'>('open');

  useEffect(() => {
    presence.current = 'open';
    setOutcome(undefined);
    const closing = new AbortController();
    const proposed = propose(closing.signal).catch(Refusal.from);
    void proposed.then((result) => closing.signal.aborted || setOutcome(result));
    return () => {
      closing.abort();
      if (presence.current === 'away') return;
      presence.current = 'closed';
      void proposed.then((plan) => plan instanceof Refusal || withdrawPlan(api, plan.id));
    };
  }, [api, propose]);

  async function run(approved: Plan) {
    const plan = complete ? await complete(approved) : approved;
    if (!plan) return;
    if (plan !== approved) setOutcome(plan);
    try {
      const ended = await approve(api, plan);
      onRun?.();
      showPlanResult(api, ended);
      onClose();
    } catch (error) {
      if (plan !== approved) {
        withdrawPlan(api, plan.id);
        setOutcome(Refusal.from(error));
      }
      if (presence.current === 'open') throw error;
      notifyFailure(error);
    }
  }

  function leave(id: string) {
    const showCard = () => show({ kind: 'activity', id });
    presence.current = 'away';
    onClose();
    showCard();
    notify(t('stillWaiting'), { label: t('backToPlan'), run: showCard });
  }

  return (
    <Dialog title={t('review')} onClose={onClose}>
      {children}
      {!outcome ? (
        <Loading label={t('rehearsing')} />
      ) : outcome instanceof Refusal ? (
        <Failure error={outcome} />
      ) : (
        <PlanCard id={outcome.id} onApprove={run} onDismiss={onClose} onLeave={() => leave(outcome.id)} />
      )}
    </Dialog>
  );
}
