import { useTranslation } from 'react-i18next';
import { currentSettings, useSettings } from '../app/window-state';
import { FormDialog, openDialog } from '../ui/Dialog';
import { EditSettings } from './EditSettings';

function TurnOnDialog({ action, onClose }: { action(): void; onClose(): void }) {
  const { t } = useTranslation('edits');
  const isOn = useSettings()['edits.enabled'];
  return (
    <FormDialog
      title={t('turnOn.title')}
      submitLabel={t('turnOn.submit')}
      canSubmit={isOn}
      onSubmit={action}
      onClose={onClose}
    >
      <EditSettings />
    </FormDialog>
  );
}

/** Runs the action. If edits are off, it first shows their settings, so that the user can turn them on. */
export function withEditsOn(action: () => void): void {
  if (currentSettings()['edits.enabled']) action();
  else openDialog((close) => <TurnOnDialog action={action} onClose={close} />);
}
