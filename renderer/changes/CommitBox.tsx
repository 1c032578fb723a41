import { useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import { useCommand } from '../app/commands';
import { isComposing, shortcutLabel, shortcutOf } from '../app/keys';
import { currentView, currentWorkspace, show } from '../app/navigation';
import { notify } from '../app/notices';
import { useWindowState } from '../app/window-state';
import { Button } from '../ui/Button';
import { Failure } from '../ui/States';
import { CommitOptions } from './CommitOptions';
import { CommitProgress, showOutput } from './CommitProgress';
import { useCommitRun } from './commit-run';
import { type NextCommit, splitMessage, useNextCommit } from './draft';
import { MessageFields } from './MessageFields';

const commitKeys = 'Mod+Enter';

/** Why there can be no commit yet. */
function obstacleTo({ status, amend, hasMessage }: NextCommit) {
  if (status?.totals.conflicted) return 'conflicts';
  if (!status?.totals.staged && !amend && status?.operation !== 'merge') return 'nothingStaged';
  return hasMessage ? null : 'noSummary';
}

function Warnings({ next: { amend, typed, context, status } }: { next: NextCommit }) {
  const { t } = useTranslation('changes');
  const start = amend && context?.start?.source === 'amended' ? context.start : null;
  return (
    <div className="commit-warnings small" role="status">
      {start && context?.amendsPushed && <p className="warn">{t('amend.pushed')}</p>}
      {start && typed && (
        <p className="dim ellipsis">{t('amend.replaces', { summary: splitMessage(start.text).summary })}</p>
      )}
      {status?.branch === null && !status.operation && status.totals.staged > 0 && (
        <p className="warn">{t('detached')}</p>
      )}
    </div>
  );
}

export function CommitBox() {
  const { t } = useTranslation(['changes', 'common']);
  const isMac = useWindowState().platform === 'mac';
  const form = useRef<HTMLFormElement>(null);
  const next = useNextCommit();
  const { message, amend, signOff, coAuthors, status, contextFailure } = next;
  const { run, start, dismiss } = useCommitRun((id, output) => {
    const action = output ? { label: t('output.show'), run: () => showOutput(output) } : undefined;
    notify(t('committed', { id: shortId(id) }), action);
    // In a text field, Mod+Z would undo the typing and not the commit.
    if (form.current?.contains(document.activeElement)) form.current.focus();
    const view = currentView();
    const isViewGone = view?.kind === 'working' ? view.staged : view?.kind === 'commit' && view.id === amend;
    if (isViewGone) show({ kind: 'commit', id }, { replace: true, workspace: currentWorkspace() });
  });
  // The commit that was shown after committing has been undone, and its changes are staged again.
  useEffect(() => {
    if (next.undone?.entry && currentWorkspace() === 'changes' && currentView()?.kind === 'commit')
      show({ kind: 'working', staged: true }, { replace: true });
  }, [next.undone?.entry]);
  const isRunning = run?.state === 'running';
  const obstacle = obstacleTo(next);
  const canCommit = !obstacle && !isRunning;
  const commit = (skipHooks = false) => canCommit && start({ message, amend, signOff, coAuthors, skipHooks });
  useCommand({
    id: 'changes.commit',
    title: t('commands.commit'),
    menu: 'repository',
    enabled: canCommit,
    revealsPane: true,
    run: commit,
  });

  function label(): string {
    if (isRunning) return t('commit.running');
    if (amend) return t('commit.amend');
    if (status?.operation === 'merge') return t('commit.merge');
    const count = status?.totals.staged ?? 0;
    return count > 0 ? t('commit.files', { count }) : t('commit.plain');
  }

  return (
    <form
      ref={form}
      tabIndex={-1}
      className="commit-box"
      aria-label={t('commit.plain')}
      onSubmit={(event) => event.preventDefault()}
      onKeyDown={(event) => {
        if (shortcutOf(event, isMac).replace('Numpad', '') !== commitKeys || isComposing(event.nativeEvent))
          return;
        event.preventDefault();
        if (obstacle) notify(t(`obstacle.${obstacle}`));
        else void commit();
      }}
    >
      {contextFailure && status && <Failure error={contextFailure} />}
      {run && <CommitProgress run={run} onSkipHooks={() => commit(true)} onDismiss={dismiss} />}
      <MessageFields next={next} readOnly={isRunning} />
      <Warnings next={next} />
      <CommitOptions next={next}>
        <Button
          variant="primary"
          className="commit-button"
          title={obstacle ? t(`obstacle.${obstacle}`) : shortcutLabel(commitKeys, isMac)}
          disabled={obstacle !== null}
          busy={isRunning}
          onClick={() => commit()}
        >
          {label()}
        </Button>
        {isRunning && <Button onClick={run.cancel}>{t('common:cancel')}</Button>}
      </CommitOptions>
    </form>
  );
}
