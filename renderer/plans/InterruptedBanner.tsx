import { Archive, TriangleAlert, X } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { InterruptedRun } from '../../core/schemas/journal';
import { translateMessage } from '../app/language';
import { show } from '../app/navigation';
import { notify } from '../app/notices';
import { useRead, useWrite } from '../app/queries';
import { useRestored } from '../app/recovery';
import { Button, IconButton } from '../ui/Button';

const mostFilesNamed = 20;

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
            // The banner disappears as soon as the work begins, so the result is shown in the detail pane.
            show({ kind: 'activity', id: plan ?? entry });
            recover.mutateAsync({ entry, choice }).then(
              ({ isInEffect }) => isInEffect && choice === 'go-back' && notify(t('interrupted.stands')),
              // The write has shown its failure.
              () => {},
            );
          }}
        >
          {t(`interrupted.${choice}`)}
        </Button>
      ))}
    </div>
  );
}

/** Says where the uncommitted work went, and offers it back once Git has ended without the plan. */
function SetAsideBanner({ id }: { id: string }) {
  const { t } = useTranslation('plans');
  const plan = useRead('plans.get', { id }).data;
  const resume = useWrite('plans.resume');
  if (!plan?.stop || plan.stop.reason === 'interrupted') return null;
  if (plan.stop.reason !== 'ended') {
    const { carriedFiles } = plan.preview;
    if (carriedFiles.length === 0) return null;
    return (
      <div className="banner small" title={carriedFiles.slice(0, mostFilesNamed).join('\n')}>
        <Archive className="dim" />
        <p>{t('interrupted.setAsideWhilePaused')}</p>
      </div>
    );
  }
  return (
    <div className="banner" role="alert">
      <TriangleAlert className="warn" />
      <p>{t('interrupted.setAside', { summary: translateMessage(plan.summary) })}</p>
      <Button
        className="push"
        variant="primary"
        disabled={resume.isPending}
        busy={resume.isPending}
        onClick={() => resume.mutate({ id, action: 'continue' })}
      >
        {t('giveBack')}
      </Button>
    </div>
  );
}

/** Says what became of the plan that was running when the app was told to quit. */
function QuitBanner({ id }: { id: string }) {
  const { t } = useTranslation(['plans', 'common']);
  const plan = useRead('plans.list', undefined).data?.find((heading) => heading.id === id);
  const dismiss = () => useRestored.setState({ planAtQuit: null });
  // One that is paused or interrupted has a banner of its own.
  if (!plan || plan.state === 'paused' || plan.state === 'running') return null;
  const summary = translateMessage(plan.summary);
  return (
    <div className="banner" role="status">
      <TriangleAlert className="warn" />
      <p>{t(plan.state === 'done' ? 'quit.finished' : 'quit.takenBack', { summary })}</p>
      <Button
        className="push"
        onClick={() => {
          dismiss();
          show({ kind: 'activity', id });
        }}
      >
        {t('quit.show')}
      </Button>
      <IconButton icon={X} label={t('common:close')} onClick={dismiss} />
    </div>
  );
}

/** Offers to finish or undo each operation whose process died, or that was ended outside GitManager. */
export function InterruptedBanner() {
  const interrupted = useRead('journal.interrupted', undefined).data;
  const paused = useRead('plans.list', undefined).data?.find(({ state }) => state === 'paused');
  const { planAtQuit } = useRestored();
  return (
    <>
      {planAtQuit && <QuitBanner id={planAtQuit} />}
      {interrupted?.map((run) => (
        <Banner key={run.entry} run={run} />
      ))}
      {paused && <SetAsideBanner id={paused.id} />}
    </>
  );
}
