import { useMutation, useQueryClient } from '@tanstack/react-query';
import { RefreshCw, Undo2 } from 'lucide-react';
import { type ComponentProps, createContext, use, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import type { Plan, ResumeAction } from '../../core/schemas/plan';
import { show } from '../app/navigation';
import { refresh } from '../app/queries';
import { useApi } from '../app/window-state';
import { useApproveKey } from '../ui/approve-key';
import { Button } from '../ui/Button';
import { ApproveKeys } from '../ui/Shortcut';
import { Failure } from '../ui/States';
import { editSteps } from './rebase-draft';
import { resumeAndReport } from './resume';
import { approve, trackRun, useRuns } from './runs';
import { afterResume } from './slots';
import { requestUndo } from './undo';

export const TakesApproveKey = createContext(false);

/** For a card in a dialog, which covers the rest of the window. */
export interface CardEvents {
  /** Takes the place of running the plan from the card. */
  onApprove?: (plan: Plan) => Promise<unknown>;
  /** The user is finished with this plan. */
  onDismiss?: () => void;
  /** The user goes to look at the result, and will come back. */
  onLeave?: () => void;
}

/** A button on a plan's card. */
export type PlanAction = Pick<
  ComponentProps<typeof Button>,
  'variant' | 'icon' | 'className' | 'disabled'
> & {
  label: string;
  /** Mod+Enter runs it. */
  isApproval?: boolean;
  run(): unknown;
};

function usePlanActions(plan: Plan, { onApprove, onDismiss }: CardEvents): (PlanAction | false)[] {
  const { t } = useTranslation('plans');
  const api = useApi();
  const { id, operation, entry, stop, conflictedWork } = plan;
  const reject = {
    label: t('reject'),
    className: 'push',
    run: () => api('plans.reject', { id }).then(onDismiss),
  };
  const rehearse = {
    label: t('rehearseAgain'),
    icon: RefreshCw,
    run: () => api('plans.rehearseAgain', { id }),
  };
  const resume = (action: ResumeAction) => () =>
    resumeAndReport(api, action, () =>
      trackRun(id, (options) => api('plans.resume', { id, action }, options)),
    ).finally(() => Promise.all(afterResume.items().map((listener) => listener(api))));
  const resolve = ([path]: readonly string[]): PlanAction | false =>
    path !== undefined && {
      label: t('resolve'),
      variant: 'primary',
      run: () => show({ kind: 'conflict', path }),
    };
  const toTake = plan.preview.commitsToTake ?? [];
  async function takeFirst() {
    const taking = await api('plans.propose', { kind: 'cherry-pick', commits: toTake });
    await reject.run();
    show({ kind: 'activity', id: taking.id });
  }

  switch (plan.state) {
    case 'pending':
      return [
        operation.kind !== 'edit' && {
          label: t(`approve.${operation.kind}`),
          variant: plan.undoable && plan.preview.filesTooLarge.length === 0 ? 'primary' : 'danger',
          isApproval: true,
          run: () => (onApprove ? onApprove(plan) : approve(api, plan)),
        },
        operation.kind === 'rebase' &&
          !operation.branch &&
          !operation.upstream && {
            label: t('editSteps'),
            run: () => editSteps(api, id, operation).then(onDismiss),
          },
        toTake.length > 0 && {
          label: t('takeFirst', { count: toTake.length }),
          variant: 'primary',
          run: takeFirst,
        },
        reject,
      ];
    case 'stale':
      return [{ ...rehearse, variant: 'primary' }, reject];
    case 'failed':
      return [rehearse];
    case 'paused':
      // The banner offers what can be done about an interrupted plan.
      if (!stop || stop.reason === 'interrupted') return [];
      return [
        resolve(stop.paths) || {
          label: t(stop.reason === 'ended' ? 'giveBack' : 'continue'),
          variant: 'primary',
          run: resume('continue'),
        },
        { label: t('abort'), className: 'push', run: resume('abort') },
      ];
    case 'done':
      return [
        resolve(conflictedWork),
        plan.undoable &&
          entry !== null && {
            label: t('undo.undo'),
            icon: Undo2,
            run: () => requestUndo(api, 'undo', entry),
          },
      ];
    default:
      return [];
  }
}

interface PlanButtonsProps extends CardEvents {
  plan: Plan;
  /** An action that only this kind of plan has. It comes first. */
  first?: PlanAction | false;
}

export function PlanButtons({ plan, first = false, ...events }: PlanButtonsProps) {
  const { t } = useTranslation(['plans', 'common']);
  const client = useQueryClient();
  const cancel = useRuns((runs) => runs[plan.id]?.cancel);
  const actions = [first, ...usePlanActions(plan, events)].filter((planAction) => planAction !== false);
  const running = useMutation({
    mutationFn: async ({ run }: PlanAction) => run(),
    onSettled: () => refresh(client),
  });
  const { error } = running;
  const buttons = useRef<HTMLDivElement>(null);
  const approval = actions.find(({ isApproval, disabled }) => isApproval && !disabled);
  useApproveKey(buttons, {
    version: approval && !running.isPending ? plan.version : undefined,
    isOnlyCard: use(TakesApproveKey),
    approve: () => approval && running.mutate(approval),
  });

  if (cancel || plan.state === 'running') {
    return (
      <div className="line">
        <progress aria-label={t('state.running')} />
        {cancel && <Button onClick={cancel}>{t('common:cancel')}</Button>}
      </div>
    );
  }
  return (
    <>
      {error && error.code !== 'cancelled' && !plan.failure && <Failure error={error} />}
      {actions.length > 0 && (
        <div ref={buttons} className="line buttons">
          {actions.map((planAction) => {
            const { label, run: _run, isApproval, ...look } = planAction;
            return (
              <Button
                key={label}
                {...look}
                disabled={running.isPending || look.disabled}
                busy={running.isPending && running.variables.label === label}
                onClick={() => running.mutate(planAction)}
              >
                {label}
                {isApproval && <ApproveKeys />}
              </Button>
            );
          })}
        </div>
      )}
    </>
  );
}
