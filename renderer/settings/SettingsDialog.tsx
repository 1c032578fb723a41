import './settings.css';
import { Tabs } from 'radix-ui';
import { useTranslation } from 'react-i18next';
import { McpSettings } from '../agents/McpSettings';
import { useSettings, useWindowState } from '../app/window-state';
import { AssistantSettings } from '../assistant/AssistantSettings';
import { EditSettings } from '../edits/EditSettings';
import { RefreshSettings } from '../graph/RefreshSettings';
import { Dialog } from '../ui/Dialog';
import { HeldRules } from './HeldRules';
import { ChoiceSetting, SwitchSetting, TextSetting } from './SettingFields';
import { WindowOnlySetting } from './WindowOnlySetting';

const pages = ['general', 'assistant', 'edits', 'mcp', 'journal', 'graph', 'programs'] as const;

export function SettingsDialog({
  page = 'general',
  onClose,
}: {
  page?: (typeof pages)[number];
  onClose(): void;
}) {
  const { t } = useTranslation('settings');
  const { repository } = useWindowState();
  const hasAssistant = useSettings()['assistant.enabled'];

  function close() {
    // A field saves when it loses the focus, which removing it would skip.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    onClose();
  }

  return (
    <Dialog title={t('title')} wide onClose={close}>
      <Tabs.Root className="settings" defaultValue={page} orientation="vertical">
        <Tabs.List aria-label={t('title')}>
          {pages
            .filter((name) => hasAssistant || (name !== 'edits' && name !== 'mcp'))
            .map((name) => (
              <Tabs.Trigger key={name} className="row" value={name}>
                {t(`pages.${name}`)}
              </Tabs.Trigger>
            ))}
        </Tabs.List>
        <Tabs.Content value="general">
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
          <TextSetting
            name="fetch.intervalMinutes"
            label={t('fetchInterval')}
            hint={t('fetchIntervalHint')}
          />
        </Tabs.Content>
        <Tabs.Content value="assistant">
          <SwitchSetting name="assistant.enabled" label={t('assistantEnabled')} />
          <SwitchSetting
            name="sharing.content"
            scope={repository ? 'repository' : 'global'}
            label={repository ? t('sharingHere', { name: repository.name }) : t('sharing')}
            hint={t('sharingHint')}
          />
          {repository && <HeldRules />}
          {hasAssistant && <AssistantSettings />}
        </Tabs.Content>
        <Tabs.Content value="edits">
          <EditSettings />
        </Tabs.Content>
        <Tabs.Content value="mcp">
          <McpSettings />
        </Tabs.Content>
        <Tabs.Content value="journal">
          <WindowOnlySetting />
          <TextSetting name="journal.maxAgeDays" label={t('journalAge')} />
          <TextSetting name="journal.maxSizeMb" label={t('journalSize')} hint={t('journalSizeHint')} />
          <TextSetting name="journal.maxFileMb" label={t('journalFile')} hint={t('journalFileHint')} />
        </Tabs.Content>
        <Tabs.Content value="graph">
          <RefreshSettings />
        </Tabs.Content>
        <Tabs.Content value="programs">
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
        </Tabs.Content>
      </Tabs.Root>
    </Dialog>
  );
}
