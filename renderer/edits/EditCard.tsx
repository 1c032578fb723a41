import type { CardBodyProps } from '../plans/slots';
import './edits.css';
import { FileDiff, Wrench } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Edit } from '../../core/schemas/edit';
import type { Plan } from '../../core/schemas/plan';
import { show } from '../app/navigation';
import { useRead } from '../app/queries';
import { useApi, useSettings } from '../app/window-state';
import { type PlanAction, PlanButtons } from '../plans/PlanButtons';
import { trackRun } from '../plans/runs';
import { Button } from '../ui/Button';
import { Checkbox } from '../ui/Field';
import { Loaded } from '../ui/States';
import { CheckCommands } from './CheckCommands';
import { Checkpoints } from './Checkpoints';
import { FinishedChecks, LiveChecks, Verdict } from './Checks';
import { EditedFiles } from './EditedFiles';
import { EditFacts, EditSummary } from './EditFacts';
import { askForRepair, useAwaitsRepair } from './repair';

function ShowInDiffPane({ plan: { preview } }: { plan: Plan }) {
  const { t } = useTranslation('edits');
  const { diff } = preview;
  const labels = { from: t('before'), to: t('after') };
  return (
    diff && (
      <Button
        variant="quiet"
        className="show-result"
        icon={FileDiff}
        onClick={() => show({ kind: 'compare', ...diff, labels })}
      >
        {t('showInDiffPane')}
      </Button>
    )
  );
}

function Body({ plan, edit, state }: CardBodyProps & { edit: Edit }) {
  const { t } = useTranslation(['edits', 'plans']);
  const api = useApi();
  const { id } = plan;
  const { files, batches, setup, run, version } = edit;
  const isRunning = state === 'running';
  const isPending = state === 'pending';
  const [ticked, setTicked] = useState<ReadonlySet<string>>();
  const [commit, setCommit] = useState<boolean>();
  const byFile = edit.approval === 'file';
  const approved = ticked ?? new Set(byFile ? [] : files.map(({ path }) => path));
  const isWhole = !byFile && approved.size === files.length;
  const awaitsRepair = useAwaitsRepair(plan);

  async function approve() {
    const approval = { id, version, commit, files: isWhole ? undefined : [...approved] };
    askForRepair(await trackRun(id, ({ signal }) => api('edits.approve', approval, { signal })));
  }

  const verb = setup.checks.length > 0 ? 'approve' : 'approveUnverified';
  const first: PlanAction | false = isPending
    ? {
        label: isWhole
          ? t(`${verb}.whole`)
          : t(`${verb}.files`, { approved: approved.size, count: files.length }),
        variant: 'primary',
        disabled: !setup.trusted || approved.size === 0,
        isApproval: true,
        run: approve,
      }
    : awaitsRepair && { label: t('repair.ask'), icon: Wrench, run: () => askForRepair(plan) };
  // In any mode, the batches that passed can be approved without those that did not.
  const canChoose = isPending && (byFile || batches.length > 1);

  return (
    <>
      {isPending && plan.origin !== 'window' && (
        <p className="dim small">{t('proposedBy', { origin: t(`plans:origin.${plan.origin}`) })}</p>
      )}
      {state === 'done' && <EditSummary edit={edit} />}
      {run && !isRunning && <Verdict run={run} />}
      <EditedFiles
        files={files.map((file) => (file.reason === plan.reason ? { ...file, reason: '' } : file))}
        isPending={isPending}
        declined={run?.declined ?? []}
        approval={canChoose ? { approved, onChange: setTicked } : undefined}
      />
      {state === 'done' && <ShowInDiffPane plan={plan} />}
      {isPending && (
        <>
          <EditFacts plan={plan} edit={edit} />
          <CheckCommands setup={setup} />
          <ShowInDiffPane plan={plan} />
          <Checkbox
            label={t('commit', { count: batches.length })}
            checked={commit ?? edit.commit}
            onValue={setCommit}
          />
          {byFile && approved.size === 0 && <p className="dim small">{t('tickFiles')}</p>}
        </>
      )}
      {plan.state === 'running' && <LiveChecks id={id} />}
      {run && !isRunning && <FinishedChecks run={run} />}
      <Checkpoints id={id} checkpoints={edit.checkpoints} />
      <PlanButtons plan={plan} first={first} />
    </>
  );
}

/** What a plan's card holds when the plan is an edit. */
export function EditCard(props: CardBodyProps) {
  const { t } = useTranslation('edits');
  const { plan } = props;
  const hasAssistant = useSettings()['assistant.enabled'];
  const query = useRead('edits.get', { id: plan.id }, { enabled: hasAssistant });
  if (hasAssistant && query.isSuccess) {
    // The key resets the ticks when the diffs change, since they apply only to the diffs that were shown.
    const shown = query.data.files.map(({ sha256 }) => sha256).join();
    return <Body key={shown} edit={query.data} {...props} />;
  }
  return (
    <>
      {hasAssistant ? (
        <Loaded query={query}>{() => null}</Loaded>
      ) : (
        plan.state === 'pending' && <p className="dim">{t('assistantOff')}</p>
      )}
      <PlanButtons plan={plan} />
    </>
  );
}
