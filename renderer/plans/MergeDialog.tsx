import { hashKey } from '@tanstack/react-query';
import { useCallback, useId, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Plan } from '../../core/schemas/plan';
import { useApi } from '../app/window-state';
import { PlanDialog } from './PlanDialog';
import { withdrawPlan } from './runs';

const modes = [undefined, 'no-ff', 'squash', 'ff-only'] as const;

/** What a person has read on a merge's card, apart from its message. */
function effectOf({
  preview: { resultTree, conflicts, graph, filesAtRisk, carryConflicts, warnings },
}: Plan) {
  return hashKey([resultTree, conflicts, graph.now, filesAtRisk, carryConflicts, warnings]);
}

/** A merge's card, under the choice of how to merge and with what message. */
export function MergeDialog({ source, onClose }: { source: string; onClose(): void }) {
  const { t } = useTranslation('plans');
  const api = useApi();
  const group = useId();
  const [options, setOptions] = useState<{ mode: (typeof modes)[number] }>({ mode: undefined });
  const [message, setMessage] = useState('');
  const { mode } = options;
  const propose = useCallback(
    (signal: AbortSignal) => api('plans.propose', { kind: 'merge', source, ...options }, { signal }),
    [api, source, options],
  );

  /** The message is added on approval, so that typing it does not fill the queue with plans. */
  async function withMessage(shown: Plan) {
    if (mode === 'ff-only' || !message.trim()) return shown;
    const plan = await api('plans.propose', { kind: 'merge', source, mode, message });
    const isSame = effectOf(plan) === effectOf(shown);
    withdrawPlan(api, isSame ? shown.id : plan.id);
    if (!isSame) setOptions({ mode });
    return isSame ? plan : undefined;
  }

  return (
    <PlanDialog propose={propose} complete={withMessage} onClose={onClose}>
      <div className="line merge-modes" role="radiogroup" aria-label={t('merge.mode')}>
        {modes.map((one) => (
          <label key={one ?? ''} className="line" title={t(`merge.hints.${one ?? 'usual'}`)}>
            <input
              type="radio"
              name={group}
              checked={one === mode}
              onChange={() => setOptions({ mode: one })}
            />
            {t(`merge.modes.${one ?? 'usual'}`)}
          </label>
        ))}
      </div>
      <textarea
        className="input merge-message"
        rows={2}
        data-part-of-plan
        aria-label={t('merge.message')}
        placeholder={t('merge.messageHint')}
        disabled={mode === 'ff-only'}
        value={message}
        onChange={(event) => setMessage(event.target.value)}
      />
    </PlanDialog>
  );
}
