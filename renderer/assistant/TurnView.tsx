import { Copy, Info, LoaderCircle, Share } from 'lucide-react';
import { memo } from 'react';
import { useTranslation } from 'react-i18next';
import type { AssistantAnswer } from '../../core/assistant/answer';
import { countCitations, withPlainCitations } from '../../core/assistant/citations';
import { english } from '../../core/schemas/message';
import { Refusal } from '../../core/schemas/refusal';
import { copyText } from '../app/desktop';
import { translateMessage } from '../app/language';
import { PlanCard } from '../plans/PlanCard';
import { IconButton } from '../ui/Button';
import { MenuButton } from '../ui/Menu';
import { Failure } from '../ui/States';
import { copyAsMarkdown, saveAsMarkdown } from './export-answer';
import { Markdown } from './Markdown';
import { SentRequests } from './SentRequests';
import { requestedChecksCard } from './slots';
import { Trace } from './Trace';
import { AskedQuestion, TurnActions, WithoutModelLabel } from './TurnParts';
import type { Turn } from './turns';

/** Says what was checked, and for a model's answer that nothing else was. */
function Checks({ answer: { citations, commits, withoutModel } }: { answer: AssistantAnswer }) {
  const { t } = useTranslation('citations');
  const { length: count } = citations;
  if (withoutModel) return <p className="dim">{t(count > 0 ? 'footer.cited' : 'footer.none', { count })}</p>;
  const { read, named, differing } = countCitations(citations);
  const invented = commits.filter(({ id }) => !id).length;
  return (
    <div className="dim">
      <p className={read + named < count ? 'warn' : undefined}>
        {count > 0 ? t('footer.read', { read, count }) : t('footer.none')}
      </p>
      {named > 0 && <p>{t('footer.named', { count: named })}</p>}
      {differing > 0 && <p className="warn">{t('footer.differing', { count: differing })}</p>}
      {invented > 0 && <p className="warn">{t('footer.invented', { count: invented })}</p>}
      <p>{t('footer.notVerified')}</p>
    </div>
  );
}

function Footer({ turn }: { turn: Turn }) {
  const { t } = useTranslation(['assistant', 'citations']);
  const { text, citations } = turn.answer;
  return (
    <div className="line small">
      <Checks answer={turn.answer} />
      <IconButton
        className="push"
        icon={Copy}
        label={t('copyAnswer')}
        onClick={() => copyText(withPlainCitations(text, citations))}
      />
      <MenuButton
        items={() => [
          { label: t('citations:export.copy'), run: () => copyAsMarkdown(turn) },
          { label: t('citations:export.save'), run: () => saveAsMarkdown(turn) },
        ]}
      >
        <IconButton icon={Share} label={t('citations:export.title')} />
      </MenuButton>
    </div>
  );
}

export const TurnView = memo(function TurnView({ turn, isLast }: { turn: Turn; isLast: boolean }) {
  const { t } = useTranslation('assistant');
  const { request, answer, state } = turn;
  const isRunning = state === 'running';
  const latest = turn.requestedChecks?.at(-1);
  const waitsForClick = latest?.state === 'asked' && !latest.signal.aborted;
  return (
    <article className="turn stack" aria-busy={isRunning && !waitsForClick}>
      <AskedQuestion request={request} />
      {answer.trace.length > 0 && <Trace entries={answer.trace} />}
      {answer.withoutModel && answer.text && <WithoutModelLabel request={request} />}
      {answer.text && <Markdown text={answer.text} citations={answer.citations} commits={answer.commits} />}
      {answer.notices.map((notice) => (
        <p key={english(notice)} className="line warn small">
          <Info />
          {translateMessage(notice)}
        </p>
      ))}
      {answer.text && !isRunning && <Footer turn={turn} />}
      {!isRunning && <SentRequests requests={answer.requests} />}
      {answer.plans.map((id) => (
        <PlanCard key={id} id={id} />
      ))}
      {turn.requestedChecks?.map((requested) => (
        <requestedChecksCard.Outlet key={requested.id} requested={requested} />
      ))}
      {isRunning && !waitsForClick && (
        <p className="line dim small">
          <LoaderCircle className="spinner" />
          {answer.delay ? translateMessage(answer.delay) : t('working')}
        </p>
      )}
      {state === 'stopped' && <p className="dim small">{t('stopped')}</p>}
      {state instanceof Refusal && <Failure error={state} />}
      {!isRunning && <TurnActions turn={turn} isLast={isLast} />}
    </article>
  );
});
