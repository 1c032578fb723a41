import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { RevisionField } from '../history/RevisionField';
import { FormDialog, openDialog } from '../ui/Dialog';
import { TextField } from '../ui/Field';
import { mark, startRun } from './actions';

interface StartProps {
  /** `null` goes on from the marks of the bisection under way, by a command. */
  ends: { good: string; bad: string } | null;
  onClose(): void;
}

function StartDialog({ ends, onClose }: StartProps) {
  const { t } = useTranslation('bisect');
  const [typed, setTyped] = useState({ good: '', bad: '', command: '', ...ends });
  const [good, bad, command] = [typed.good.trim(), typed.bad.trim(), typed.command.trim()];
  const start = () =>
    command
      ? startRun({ command, ...(ends ? { good: [good], bad } : { good: [] }) })
      : mark([
          { verdict: 'bad', rev: bad },
          { verdict: 'good', rev: good },
        ]);
  return (
    <FormDialog
      title={t('start.title')}
      submitLabel={t(command || !ends ? 'start.run' : 'start.byHand')}
      canSubmit={ends ? good !== '' && bad !== '' : command !== ''}
      onSubmit={start}
      onClose={onClose}
    >
      {ends &&
        (['good', 'bad'] as const).map((end) => (
          <RevisionField
            key={end}
            label={t(`start.${end}`)}
            value={typed[end]}
            onValue={(value) => setTyped({ ...typed, [end]: value })}
          />
        ))}
      <TextField
        label={t(ends ? 'start.optionalCommand' : 'start.command')}
        hint={t('start.commandHint')}
        spellCheck={false}
        value={typed.command}
        onValue={(value) => setTyped({ ...typed, command: value })}
      />
      {ends && <p className="dim small">{t('start.byHandHint')}</p>}
    </FormDialog>
  );
}

export function askToBisect(ends: StartProps['ends']): void {
  openDialog((close) => <StartDialog ends={ends} onClose={close} />);
}
