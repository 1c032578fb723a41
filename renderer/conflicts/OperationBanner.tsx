import { CirclePause, GitMerge } from 'lucide-react';
import { useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import type { Stop } from '../../core/schemas/conflict';
import { shortId } from '../../core/schemas/git';
import { useCommand } from '../app/commands';
import { leaveViews, show, useView } from '../app/navigation';
import { useRead, useWrite } from '../app/queries';
import { useApi } from '../app/window-state';
import { dropUsedMessage } from '../changes/draft';
import { dismissResumeFailure, notifyResumeFailure, resumeAndReport } from '../plans/resume';
import { Button } from '../ui/Button';
import { askToConfirm } from '../ui/Dialog';
import { sideName } from './sides';

function StopSummary({ stop }: { stop: Stop }) {
  const { t } = useTranslation('conflicts');
  const { operation, progress, theirs, onto, conflicts, isPause } = stop;
  const names = { ours: onto ?? sideName(stop, 'ours'), theirs: sideName(stop, 'theirs') };
  const showsCommit = theirs.commit && operation !== 'merge';
  const state =
    conflicts.length > 0
      ? t('stop.conflicts', { count: conflicts.length })
      : t(isPause ? 'stop.paused' : 'stop.ready');
  return (
    <p className="ellipsis">
      <b>{t(`stop.${operation === 'rebase' && !onto ? 'rebaseRoot' : (operation ?? 'none')}`, names)}</b>
      {progress && ` · ${t('stop.progress', progress)}`}
      {` · ${state}`}{' '}
      {showsCommit && (
        <span className="dim">
          <code>{shortId(theirs.commit?.id ?? '')}</code> {theirs.commit?.subject}
        </span>
      )}
    </p>
  );
}

function StopActions({ stop }: { stop: Stop }) {
  const { t } = useTranslation('conflicts');
  const api = useApi();
  const { mutateAsync, isPending, variables } = useWrite('conflicts.proceed', { inlineError: true });
  const { operation, conflicts, withMarkers, isPause } = stop;

  useEffect(() => dismissResumeFailure, []);

  async function proceed(action: 'continue' | 'skip' | 'abort') {
    await resumeAndReport(api, action, () => mutateAsync(action)).finally(() => dropUsedMessage(api));
    const next = await api('conflicts.stop', undefined);
    const path = next?.conflicts[0];
    if (path) return show({ kind: 'conflict', path });
    leaveViews('conflict');
    // What was staged has been committed or dropped, so its diff would be empty.
    if (!next) leaveViews('working');
  }

  function confirm(action: 'continue' | 'skip' | 'abort', explanation: string) {
    askToConfirm({
      title: t(`confirm.${action}.title`),
      explanation,
      submitLabel: t(`confirm.${action}.submit`),
      danger: true,
      onSubmit: () => proceed(action),
    });
  }

  const actions = {
    continue: {
      enabled: conflicts.length === 0,
      run: () =>
        withMarkers.length > 0
          ? confirm('continue', t('markers.inFiles', { paths: withMarkers.join(', ') }))
          : proceed('continue').catch(notifyResumeFailure),
    },
    skip: {
      enabled: operation !== 'merge' && !isPause,
      run: () => confirm('skip', t('confirm.skip.explanation')),
    },
    abort: { enabled: true, run: () => confirm('abort', t('confirm.abort.explanation')) },
  };
  const command = (action: keyof typeof actions) =>
    ({
      id: `stop.${action}`,
      title: t(`commands.${action}`),
      menu: 'branch',
      run: actions[action].run,
      enabled: actions[action].enabled && !isPending,
    }) as const;
  useCommand({ ...command('continue'), shortcut: 'Mod+Shift+Enter' });
  useCommand(command('skip'));
  useCommand(command('abort'));

  return (['continue', 'skip', 'abort'] as const).map(
    (action) =>
      (action !== 'skip' || actions.skip.enabled) && (
        <Button
          key={action}
          variant={action === 'continue' && actions.continue.enabled ? 'primary' : 'plain'}
          disabled={!actions[action].enabled || isPending}
          busy={isPending && variables === action}
          onClick={actions[action].run}
        >
          {t(action)}
        </Button>
      ),
  );
}

/** Shows where Git has stopped, whether a plan or a terminal started it, with Continue, Skip and Abort. */
export function OperationBanner() {
  const { t } = useTranslation('conflicts');
  const stop = useRead('conflicts.stop', undefined).data;
  const view = useView();
  // An interrupted plan has a banner of its own, which offers the only two actions that are possible.
  const isInterrupted = useRead('journal.interrupted', undefined).data?.some(({ plan }) => plan !== null);
  // Git writes its conflicts before it records the operation. Read in between, they would seem to be a stash's.
  const isMidPlan = useRead('plans.list', undefined).data?.some(({ state }) => state === 'running');
  if (!stop || isInterrupted || (isMidPlan && !stop.operation)) return null;
  const [path] = stop.conflicts;
  // A bisection has its own banner too.
  if (stop.operation === 'bisect' && !path) return null;
  const isResolving = view?.kind === 'conflict' && stop.conflicts.includes(view.path);

  return (
    <section className="banner" aria-label={t('stop.label')}>
      {path ? <GitMerge className="warn" /> : <CirclePause className="warn" />}
      <StopSummary stop={stop} />
      <span className="push" />
      {path && !isResolving && (
        <Button variant="primary" onClick={() => show({ kind: 'conflict', path })}>
          {t('resolve')}
        </Button>
      )}
      {stop.operation && stop.operation !== 'bisect' && <StopActions stop={stop} />}
    </section>
  );
}
