import { SettingsDialog } from '../settings/SettingsDialog';
import { openDialog } from '../ui/Dialog';

export function openAssistantSettings(): void {
  openDialog((close) => <SettingsDialog page="assistant" onClose={close} />);
}
