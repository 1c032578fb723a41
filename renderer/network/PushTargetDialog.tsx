import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Message } from '../../core/schemas/message';
import { translateMessage } from '../app/language';
import { FormDialog, openDialog } from '../ui/Dialog';
import { TextField } from '../ui/Field';
import { RemoteField } from './RemoteField';
import { useTracking } from './tracking';

interface PushTargetProps {
  cause: Message;
  initialRemote: string | undefined;
  onChoose(choice: { remote: string; to: string }): unknown;
  onClose(): void;
}

function PushTargetDialog({ cause, initialRemote, onChoose, onClose }: PushTargetProps) {
  const { t } = useTranslation('network');
  const tracking = useTracking();
  const [remote = tracking.remote ?? '', setRemote] = useState(initialRemote);
  const [to = tracking.branch ?? '', setTo] = useState<string>();
  return (
    <FormDialog
      title={t('push.where', { branch: tracking.branch })}
      submitLabel={t('push.command')}
      onSubmit={async () => void onChoose({ remote, to: to.trim() })}
      onClose={onClose}
    >
      <p>{translateMessage(cause)}</p>
      <RemoteField value={remote} onValue={setRemote} />
      <TextField label={t('push.destination')} value={to} onValue={setTo} required />
    </FormDialog>
  );
}

/** Asks for the remote and the branch on it, where `git push` would refuse to guess. */
export function askWhereToPush(
  cause: Message,
  remote: string | undefined,
  onChoose: PushTargetProps['onChoose'],
): void {
  openDialog((close) => (
    <PushTargetDialog cause={cause} initialRemote={remote} onChoose={onChoose} onClose={close} />
  ));
}
