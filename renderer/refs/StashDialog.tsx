import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useWrite } from '../app/queries';
import { FormDialog } from '../ui/Dialog';
import { Checkbox, TextField } from '../ui/Field';

export function StashDialog({ paths, onClose }: { paths: string[] | undefined; onClose(): void }) {
  const { t } = useTranslation('refs');
  const [message, setMessage] = useState('');
  const [untracked, setUntracked] = useState(true);
  const create = useWrite('stash.create', { inlineError: true });
  return (
    <FormDialog
      title={paths ? t('stash.files', { count: paths.length }) : t('stash.all')}
      submitLabel={t('stash.submit')}
      onSubmit={() => create.mutateAsync({ message: message.trim(), untracked, paths })}
      onClose={onClose}
    >
      <TextField label={t('message')} value={message} onValue={setMessage} />
      {!paths && <Checkbox label={t('stash.untracked')} checked={untracked} onValue={setUntracked} />}
    </FormDialog>
  );
}
