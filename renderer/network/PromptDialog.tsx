import { useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Prompt } from '../../core/api/network';
import type { Answer, Question } from '../../core/schemas/network';
import { bridge } from '../app/api';
import { useRead } from '../app/queries';
import { useApi } from '../app/window-state';
import { Dialog, FormDialog } from '../ui/Dialog';
import { Checkbox, TextField } from '../ui/Field';
import { HookList } from '../ui/HookList';
import { visibleName } from '../ui/PathLabel';
import { ProgramOutput } from '../ui/States';

interface FieldsProps {
  question: Question;
  answer: Answer;
  onChange(change: Partial<Answer>): void;
}

function Fields({ question, answer, onChange }: FieldsProps) {
  const { t } = useTranslation('network');
  const secret = (label: string) => (
    <TextField
      label={label}
      type="password"
      value={answer.secret}
      onValue={(secret) => onChange({ secret })}
    />
  );
  const remember = (
    <Checkbox
      label={t('prompt.remember')}
      hint={t('prompt.rememberHint')}
      checked={answer.remember}
      onValue={(remember) => onChange({ remember })}
    />
  );
  switch (question.kind) {
    case 'login':
      return (
        <>
          <code className="wrapping">{visibleName(question.address)}</code>
          {question.address.startsWith('http:') && <p className="warn">{t('prompt.unencrypted')}</p>}
          <TextField
            label={t('prompt.username')}
            spellCheck={false}
            disabled={question.username !== ''}
            value={answer.username}
            onValue={(username) => onChange({ username })}
          />
          {secret(t('prompt.password'))}
          {remember}
        </>
      );
    case 'passphrase':
      return (
        <>
          <code className="wrapping">{visibleName(question.key)}</code>
          {question.wasWrong && <p className="bad">{t('prompt.wrongPassphrase')}</p>}
          {secret(t('prompt.passphraseField'))}
          {remember}
        </>
      );
    case 'hostKey':
      return (
        <>
          <p>{t('prompt.hostKeyExplanation', { host: question.host })}</p>
          <ProgramOutput text={question.fingerprint} />
          <details>
            <summary className="dim small">{t('prompt.sshWords')}</summary>
            <ProgramOutput text={question.text} />
          </details>
        </>
      );
    case 'hooks':
      return <HookList programs={question.programs} />;
    case 'secret':
      return secret(question.text);
    default:
      return <ProgramOutput text={question.text} />;
  }
}

function QuestionDialog({ id, question }: Prompt) {
  const { t } = useTranslation('network');
  const api = useApi();
  const username = question.kind === 'login' ? question.username : '';
  const [answer, setAnswer] = useState<Answer>({ username, secret: '', remember: false });
  const dialog = {
    title: t(`prompt.title.${question.kind}`),
    onClose: () => void api('network.answer', { id, answer: null }),
  };
  const fields = (
    <Fields question={question} answer={answer} onChange={(change) => setAnswer({ ...answer, ...change })} />
  );
  if (question.kind === 'notice') return <Dialog {...dialog}>{fields}</Dialog>;
  return (
    <FormDialog
      {...dialog}
      submitLabel={t(`prompt.submit.${question.kind}`)}
      canSubmit={question.kind !== 'login' || answer.secret !== ''}
      onSubmit={() => api('network.answer', { id, answer })}
    >
      {fields}
    </FormDialog>
  );
}

/** Shows Git's and ssh's questions one at a time, over whatever dialog is open. */
export function PromptDialog() {
  const atStart = useRead('network.prompts', undefined).data;
  const [latest, setLatest] = useState<Prompt[]>();
  useEffect(() => bridge.onEvent((event) => event.kind === 'prompts' && setLatest(event.prompts)), []);
  const [prompt] = latest ?? atStart ?? [];
  return prompt && <QuestionDialog key={prompt.id} {...prompt} />;
}
