import { Copy, Info, LoaderCircle, Share } from 'lucide-react';
import { memo } from 'react';
import { useTranslation } from 'react-i18next';
import { withPlainCitations } from '../../core/assistant/citations';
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
import { Trace } from './Trace';
import { AskedQuestion, TurnActions, WithoutModelLabel } from './TurnParts';
import type { Turn } from './turns';

function Footer({ turn }: { turn: Turn }) {
  const { t } = useTranslation(['assistant', 'citations']);
  const { text, citations } = turn.answer;
  const verified = citations.filter((citation) => citation.verified).length;
  return (
    <div className="line small">
      <span className={verified < citations.length ? 'warn' : 'dim'} title={t('verifiedMeans')}>
        {citations.length > 0 ? t('verifiedCount', { verified, count: citations.length }) : t('noCitations')}
      </span>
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
  return (
    <article className="turn stack" aria-busy={isRunning}>
      <AskedQuestion request={request} />
      {answer.trace.length > 0 && <Trace entries={answer.trace} />}
      {answer.withoutModel && answer.text && <WithoutModelLabel request={request} />}
      {answer.text && <Markdown text={answer.text} citations={answer.citations} />}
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
      {isRunning && (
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
