import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { shortName } from '../../core/schemas/git';
import { useWrite } from '../app/queries';
import { FormDialog } from '../ui/Dialog';
import { TextField } from '../ui/Field';
import { asRefName, RefNameField } from './BranchDialogs';

export function CreateTagDialog({ rev, onClose }: { rev: string; onClose(): void }) {
  const { t } = useTranslation('refs');
  const [name, setName] = useState('');
  const [message, setMessage] = useState('');
  const create = useWrite('tag.create', { inlineError: true });
  return (
    <FormDialog
      title={t('tag.createAt', { rev: shortName(rev) })}
      submitLabel={t('tag.create')}
      canSubmit={name.trim() !== ''}
      onSubmit={() => create.mutateAsync({ name: asRefName(name), rev, message })}
      onClose={onClose}
    >
      <RefNameField value={name} onValue={setName} />
      <TextField label={t('message')} hint={t('tag.messageHint')} value={message} onValue={setMessage} />
    </FormDialog>
  );
}
