import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Remote } from '../../core/schemas/network';
import { useWrite } from '../app/queries';
import { FormDialog, openDialog } from '../ui/Dialog';
import { TextField } from '../ui/Field';
import { fetchFrom } from './sync-actions';
import { useRemotes } from './tracking';

function RemoteDialog({ remote, onClose }: { remote: Remote | undefined; onClose(): void }) {
  const { t } = useTranslation('network');
  const isFirst = useRemotes().length === 0;
  const add = useWrite('remote.add', { inlineError: true });
  const edit = useWrite('remote.edit', { inlineError: true });
  // The page never receives the login in an address, so an unedited address must not be written back.
  const shownUrl = remote?.url.replace('://***@', '://') ?? '';
  const [typedName, setName] = useState(remote?.name ?? (isFirst ? 'origin' : ''));
  const [url, setUrl] = useState(shownUrl);
  const name = typedName.trim();

  async function submit() {
    if (remote)
      return edit.mutateAsync({ remote: remote.name, name, url: url === shownUrl ? undefined : url });
    await add.mutateAsync({ name, url });
    void fetchFrom(name);
  }

  return (
    <FormDialog
      title={t(remote ? 'remote.editTitle' : 'remote.addTitle')}
      submitLabel={t(remote ? 'remote.save' : 'remote.addSubmit')}
      canSubmit={name !== '' && url.trim() !== ''}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField label={t('remote.name')} spellCheck={false} value={typedName} onValue={setName} />
      <TextField
        label={t('address')}
        hint={t(remote && remote.url !== shownUrl ? 'remote.hiddenLogin' : 'addressHint')}
        spellCheck={false}
        value={url}
        onValue={setUrl}
      />
    </FormDialog>
  );
}

function RemoveRemoteDialog({ remote: { name, url }, onClose }: { remote: Remote; onClose(): void }) {
  const { t } = useTranslation('network');
  const remove = useWrite('remote.remove', { inlineError: true });
  return (
    <FormDialog
      title={t('remote.removeTitle', { name })}
      submitLabel={t('remote.removeSubmit')}
      danger
      onSubmit={() => remove.mutateAsync({ remote: name })}
      onClose={onClose}
    >
      <code className="wrapping">{url}</code>
      <p>{t('remote.removeExplanation')}</p>
    </FormDialog>
  );
}

/** Edits a remote, or with none, adds one. */
export function openRemoteDialog(remote?: Remote): void {
  openDialog((close) => <RemoteDialog remote={remote} onClose={close} />);
}

export function confirmRemoveRemote(remote: Remote): void {
  openDialog((close) => <RemoveRemoteDialog remote={remote} onClose={close} />);
}
