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
  /** The current branch, unless this names another. */
  branch: string | undefined;
  initialRemote: string | undefined;
  onChoose(choice: { remote: string; to: string }): unknown;
  onClose(): void;
}

function PushTargetDialog({ cause, branch, initialRemote, onChoose, onClose }: PushTargetProps) {
  const { t } = useTranslation('network');
  const tracking = useTracking();
  const [remote = tracking.remote ?? '', setRemote] = useState(initialRemote);
  const [to = branch ?? tracking.branch ?? '', setTo] = useState<string>();
  return (
    <FormDialog
      title={t('push.where', { branch: branch ?? tracking.branch })}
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
  { remote, branch }: { remote: string | undefined; branch: string | undefined },
  onChoose: PushTargetProps['onChoose'],
): void {
  openDialog((close) => (
    <PushTargetDialog
      cause={cause}
      branch={branch}
      initialRemote={remote}
      onChoose={onChoose}
      onClose={close}
    />
  ));
}
