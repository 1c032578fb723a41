import { useTranslation } from 'react-i18next';
import { useApi, useWindowState } from '../app/window-state';
import { Checkbox } from '../ui/Field';
import { notifyFailure } from '../ui/notices';

export function WindowOnlySetting() {
  const { t } = useTranslation('settings');
  const api = useApi();
  const { repository, settings } = useWindowState();
  const key = 'plans.windowOnly';

  async function save(value: boolean) {
    // The command line may have turned it on for this repository alone.
    if (repository) await api('settings.write', { key, value: undefined, scope: 'repository' });
    await api('settings.write', { key, value, scope: 'global' });
  }

  return (
    <Checkbox
      label={t('windowOnly')}
      hint={t('windowOnlyHint')}
      checked={settings[key]}
      onValue={(value) => save(value).catch(notifyFailure)}
    />
  );
}
