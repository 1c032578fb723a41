import { useTranslation } from 'react-i18next';
import { ChoiceSetting, TextSetting } from './SettingFields';
export function GeneralSettings() {
  const { t } = useTranslation('settings');
  return (
    <>
      <ChoiceSetting
        name="appearance.theme"
        label={t('theme')}
        options={{ system: t('followSystem'), light: t('light'), dark: t('dark') }}
      />
      <ChoiceSetting
        name="appearance.language"
        label={t('language')}
        options={{ system: t('followSystem'), en: 'English', 'zh-CN': '简体中文' }}
      />
      <TextSetting name="fetch.intervalMinutes" label={t('fetchInterval')} hint={t('fetchIntervalHint')} />
    </>
  );
}

export function ProgramSettings() {
  const { t } = useTranslation('settings');
  return (
    <>
      <TextSetting
        name="apps.editor"
        label={t('editor')}
        hint={t('editorHint')}
        placeholder={t('automatic')}
      />
      <TextSetting
        name="apps.terminal"
        label={t('terminal')}
        hint={t('terminalHint')}
        placeholder={t('automatic')}
      />
    </>
  );
}
