import { useTranslation } from 'react-i18next';
import { useWindowState } from '../app/window-state';
import { SwitchSetting } from '../settings/SettingFields';
import { HeldRules } from './HeldRules';
import { ModelSettings } from './ModelSettings';
export function AssistantSettings() {
  const { t } = useTranslation('settings');
  const { repository, settings } = useWindowState();
  return (
    <>
      <SwitchSetting name="assistant.enabled" label={t('assistantEnabled')} />
      <SwitchSetting
        name="sharing.content"
        scope={repository ? 'repository' : 'global'}
        label={repository ? t('sharingHere', { name: repository.name }) : t('sharing')}
        hint={t('sharingHint')}
      />
      {repository && <HeldRules />}
      {settings['assistant.enabled'] && <ModelSettings />}
    </>
  );
}
