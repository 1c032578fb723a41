import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useWrite } from '../app/queries';
import { FormDialog, openDialog } from '../ui/Dialog';
import { TextField } from '../ui/Field';

function StashStagedDialog({ onClose }: { onClose(): void }) {
  const { t } = useTranslation(['changes', 'refs']);
  const [message, setMessage] = useState('');
  const create = useWrite('stash.createPart', { inlineError: true });
  return (
    <FormDialog
      title={t('stashStagedTitle')}
      submitLabel={t('refs:stash.submit')}
      onSubmit={() => create.mutateAsync({ message: message.trim(), part: { staged: true } })}
      onClose={onClose}
    >
      <p className="dim">{t('stashStagedHint')}</p>
      <TextField label={t('refs:message')} value={message} onValue={setMessage} />
    </FormDialog>
  );
}

/** Asks for a message, and stashes what is staged. */
export function stashStagedChanges(): void {
  openDialog((close) => <StashStagedDialog onClose={close} />);
}
