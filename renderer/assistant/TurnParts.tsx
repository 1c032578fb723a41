import { Copy, Pin } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { ContextFull } from '../../core/assistant/endpoint-failure';
import { pullRequestIn } from '../../core/assistant/jobs/pull-request';
import { Refusal } from '../../core/schemas/refusal';
import { copyText } from '../app/desktop';
import { notifyFailure } from '../app/notices';
import { openSettings } from '../settings/SettingsDialog';
import { Button } from '../ui/Button';
import { dismiss, openFindings, showNextFinding, useFindings } from './findings';
import { useModelStatus } from './model-status';
import { subjectLabel } from './subject';
import { runTurn, submitTurn, type Turn, type TurnRequest } from './turns';

export function AskedQuestion({ request }: { request: TurnRequest }) {
  return (
    <p className="question">
      {request.subject && !request.job && (
        <span className="chip">
          <span className="ellipsis">{subjectLabel(request.subject)}</span>
        </span>
      )}
      {request.text}
    </p>
  );
}

export function WithoutModelLabel({ request: { job } }: { request: TurnRequest }) {
  const { t } = useTranslation('jobs');
  const kind = !job ? 'question' : job.kind === 'explain' ? 'explain' : 'job';
  return (
    <p className="dim small without-model" data-kind={kind}>
      {t(`withoutModel.${kind}`)}
    </p>
  );
}

function FindingButtons({ turn }: { turn: Turn }) {
  const { t } = useTranslation('jobs');
  const findings = useFindings();
  const open = openFindings(findings);
  if (findings.review?.turnId !== turn.id || findings.review.findings.length === 0) return null;
  if (open.length === 0) {
    return (
      <Button icon={Pin} onClick={() => useFindings.setState({ dismissed: [] })}>
        {t('findings.restore')}
      </Button>
    );
  }
  return (
    <>
      <Button icon={Pin} onClick={() => showNextFinding().catch(notifyFailure)}>
        {t('findings.show', { count: open.length })}
      </Button>
      <Button variant="quiet" onClick={() => dismiss(...open)}>
        {t('findings.dismissAll')}
      </Button>
    </>
  );
}

function PullRequestButtons({ turn }: { turn: Turn }) {
  const { t } = useTranslation('jobs');
  return (['title', 'body'] as const).map((part) => (
    <Button key={part} icon={Copy} onClick={() => copyText(pullRequestIn(turn.answer)[part])}>
      {t(`describe.copy.${part}`)}
    </Button>
  ));
}

/** What can be done with an answer, or about its failure. */
export function TurnActions({ turn, isLast }: { turn: Turn; isLast: boolean }) {
  const { t } = useTranslation(['assistant', 'common', 'jobs', 'models']);
  const { request, state, answer } = turn;
  const lacksModel = useModelStatus().data?.endpoint === null;
  const isDone = state === 'done';
  const modelFailed = isLast && state instanceof Refusal && !answer.withoutModel;
  return (
    <div className="line turn-actions">
      {isLast && state instanceof ContextFull && (
        <Button
          variant="primary"
          onClick={() => runTurn({ ...turn, request: { ...request, fromSummary: true } })}
        >
          {t('models:fromSummary')}
        </Button>
      )}
      {request.job?.kind === 'review' && <FindingButtons turn={turn} />}
      {isDone && request.job?.kind === 'describe' && <PullRequestButtons turn={turn} />}
      {isLast && !isDone && <Button onClick={() => runTurn(turn)}>{t('common:retry')}</Button>}
      {modelFailed && !lacksModel && (
        <Button onClick={() => openSettings('assistant')}>{t('modelSettings')}</Button>
      )}
      {isLast && lacksModel && (
        <Button onClick={() => openSettings('assistant')}>{t('connect.action')}</Button>
      )}
      {modelFailed && !request.needsModel && (
        <Button onClick={() => submitTurn({ ...request, withoutModel: true })}>
          {t(request.job?.kind === 'explain' ? 'explainWithoutModel' : 'jobs:answerWithoutModel')}
        </Button>
      )}
    </div>
  );
}
