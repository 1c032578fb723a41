import './bisect.css';
import { LoaderCircle, SearchCheck, Split } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { type Bisection, stepsLeft, type Verdict, verdictSchema } from '../../core/schemas/bisect';
import { type Commit, shortId, shortName } from '../../core/schemas/git';
import { useCommand } from '../app/commands';
import { show } from '../app/navigation';
import { notifyFailure } from '../app/notices';
import { useRead, useStatus } from '../app/queries';
import { Button } from '../ui/Button';
import { Dialog, openDialog } from '../ui/Dialog';
import { visibleName } from '../ui/PathLabel';
import { Failure, ProgramOutput } from '../ui/States';
import { endBisection, mark, reviewCommit, takeBackMark, useBisect } from './actions';
import { CandidatesButton } from './Candidates';
import { usePublished, verdictWord } from './RowMark';
import { askToBisect } from './StartDialog';

function CommitLink({ commit: { id, subject } }: { commit: Commit }) {
  return (
    <Button
      variant="quiet"
      className="bisect-commit"
      onClick={() => show({ kind: 'commit', id }, { workspace: 'history' })}
    >
      <code>{shortId(id)}</code> <span className="ellipsis">{visibleName(subject)}</span>
    </Button>
  );
}

function VerdictButton({ verdict, bisection }: { verdict: Verdict; bisection: Bisection }) {
  const { t } = useTranslation('bisect');
  const word = verdictWord(verdict, bisection.terms);
  const isBusy = useBisect((state) => state.isBusy);
  const run = () => mark([{ verdict, rev: bisection.current?.id ?? 'HEAD' }]).catch(notifyFailure);
  const title = t('commands.mark', { word });
  useCommand({ id: `bisect.${verdict}`, title, menu: 'branch', enabled: !isBusy, run });
  // A disabled button would lose the focus, and the next commit is marked from the same place.
  return (
    <Button aria-disabled={isBusy} onClick={() => isBusy || run()}>
      {word}
    </Button>
  );
}

function BackButton({ bisection: { lastMark, terms } }: { bisection: Bisection }) {
  const { t } = useTranslation('bisect');
  const enabled = !useBisect((state) => state.isBusy) && lastMark !== null;
  const run = () => takeBackMark().catch(notifyFailure);
  useCommand({ id: 'bisect.back', title: t('commands.back'), menu: 'branch', enabled, run });
  const hint =
    lastMark && t('backHint', { word: verdictWord(lastMark.verdict, terms), id: shortId(lastMark.rev) });
  return (
    <Button
      variant="quiet"
      title={hint ?? undefined}
      aria-disabled={!enabled}
      onClick={() => enabled && run()}
    >
      {t('back')}
    </Button>
  );
}

function ByHand({ bisection }: { bisection: Bisection }) {
  const { t } = useTranslation('bisect');
  const { stage, candidates, current, found, bad, start, stashes, terms, checksOut } = bisection;
  const isBusy = useBisect((state) => state.isBusy);
  const end = () => endBisection().catch(notifyFailure);
  useCommand({ id: 'bisect.end', title: t('commands.end'), menu: 'branch', enabled: !isBusy, run: end });
  const isOpen = stage === 'waiting' || stage === 'testing';
  const commit = isOpen ? current : found;
  const count = candidates.length;
  const term = verdictWord(stage === 'waiting' && bad ? 'good' : 'bad', terms).toLowerCase();
  return (
    <section className="banner bisect" aria-label={t('label')}>
      {isBusy ? <LoaderCircle className="spinner" /> : found ? <SearchCheck /> : <Split />}
      <p role="status">
        <b>{t(`stage.${stage}`, { term, total: count })}</b>
        {stage === 'testing' && ` · ${t('left', { count })} · ${t('steps', { count: stepsLeft(count) })}`}
      </p>
      {commit && <CommitLink commit={commit} />}
      <span className="push" />
      {stashes.length > 0 && (
        <span className="tag warn" title={t('stashedHint')}>
          {t('stashed')}
        </span>
      )}
      {isOpen &&
        verdictSchema.options.map((verdict) => (
          <VerdictButton key={verdict} verdict={verdict} bisection={bisection} />
        ))}
      <BackButton bisection={bisection} />
      {stage === 'testing' && (
        <Button variant="quiet" onClick={() => askToBisect(null)}>
          {t('useCommand')}
        </Button>
      )}
      {found && <Button onClick={() => reviewCommit(found.id)}>{t('review')}</Button>}
      {stage === 'ambiguous' && <CandidatesButton ids={candidates} />}
      <Button variant={isOpen ? 'quiet' : 'primary'} disabled={isBusy} onClick={end}>
        {isOpen || !checksOut ? t('end') : t('endAt', { start: visibleName(shortName(start)) })}
      </Button>
    </section>
  );
}

function LogDialog({ onClose }: { onClose(): void }) {
  const { t } = useTranslation('bisect');
  const { steps = [], log = '' } = useBisect(({ run }) => run?.progress) ?? {};
  const lines = steps.map(
    ({ commit, subject, verdict, exitCode }) =>
      `${shortId(commit)}  ${t(verdict)} (${exitCode})  ${visibleName(subject)}`,
  );
  return (
    <Dialog title={t('log')} wide onClose={onClose}>
      {lines.length > 0 && <ProgramOutput text={lines.join('\n')} />}
      <p className="dim">{t(log.trim() ? 'latestOutput' : 'noOutput')}</p>
      {log.trim() && <ProgramOutput text={log.trim()} />}
    </Dialog>
  );
}

function ByCommand() {
  const { t } = useTranslation('bisect');
  const run = useBisect((state) => state.run);
  if (!run) return null;
  const { progress, result, stop } = run;
  const found = result?.candidates.find(({ id }) => id === result.commit);
  const commit = result ? found : progress?.testing;
  const outcome = { term: t('bad').toLowerCase(), total: result?.candidates.length };
  return (
    <section className="banner bisect" aria-label={t('label')}>
      {result ? <SearchCheck /> : <LoaderCircle className="spinner" />}
      <p role="status">
        <b>{result ? t(found ? 'stage.found' : 'stage.ambiguous', outcome) : t('running')}</b>
        {!result && progress && ` · ${t('left', { count: progress.remaining })}`}
      </p>
      {commit && <CommitLink commit={commit} />}
      <span className="push" />
      {found && <Button onClick={() => reviewCommit(found.id)}>{t('review')}</Button>}
      {result && !found && <CandidatesButton ids={result.candidates.map(({ id }) => id)} />}
      <Button onClick={() => openDialog((close) => <LogDialog onClose={close} />)}>{t('log')}</Button>
      <Button onClick={result ? () => useBisect.setState({ run: null }) : stop}>
        {t(result ? 'close' : 'stop')}
      </Button>
    </section>
  );
}

/** Shows the search for the first bad commit, whether the window or a terminal began it. */
export function BisectBanner() {
  const { t } = useTranslation('bisect');
  const { head, operation } = useStatus().data ?? {};
  // Most repositories are not being bisected, and the status says so already.
  const isBisecting = operation === 'bisect';
  const { data, error } = useRead('bisect.state', undefined, { enabled: isBisecting });
  const bisection = isBisecting ? data : null;
  const hasRun = useBisect(({ run }) => run !== null);
  usePublished(bisection);
  useCommand({
    id: 'bisect.start',
    title: t('commands.start'),
    menu: 'branch',
    enabled: !!head && !isBisecting,
    run: () => askToBisect({ good: '', bad: 'HEAD' }),
  });
  if (hasRun) return <ByCommand />;
  if (isBisecting && error) return <Failure error={error} />;
  return bisection && <ByHand bisection={bisection} />;
}
