import { useTranslation } from 'react-i18next';
import { ContextFull } from '../../core/assistant/endpoint-failure';
import { Refusal } from '../../core/schemas/refusal';
import { Button } from '../ui/Button';
import { GoOnFromSummary } from './GoOnFromSummary';
import { useModelStatus } from './model-status';
import { openAssistantSettings } from './open-settings';
import { subjectLabel } from './subject';
import { type Request, run, submit, type Turn } from './turns';

export function Asked({ request }: { request: Request }) {
  return (
    <p className="question">
      {request.subject && !request.explains && (
        <span className="chip">
          <span className="ellipsis">{subjectLabel(request.subject)}</span>
        </span>
      )}
      {request.text}
    </p>
  );
}

export function WithoutModelLabel(_: { request: Request }) {
  const { t } = useTranslation('assistant');
  return <p className="dim small without-model">{t('withoutModel')}</p>;
}

export function WaysOn({ turn, isLast }: { turn: Turn; isLast: boolean }) {
  const { t } = useTranslation(['assistant', 'common']);
  const { request, state, answer } = turn;
  const hasModel = Boolean(useModelStatus().data?.endpoint);
  const modelFailed = state instanceof Refusal && !answer.withoutModel;
  if (!isLast || state === 'done') return null;
  return (
    <div className="line ways-on">
      {state instanceof ContextFull && <GoOnFromSummary turn={turn} />}
      <Button onClick={() => run(turn)}>{t('common:retry')}</Button>
      {modelFailed && (
        <Button onClick={openAssistantSettings}>{hasModel ? t('modelSettings') : t('connect.action')}</Button>
      )}
      {modelFailed && request.explains && (
        <Button onClick={() => submit({ ...request, withoutModel: true })}>{t('explainWithoutModel')}</Button>
      )}
    </div>
  );
}
