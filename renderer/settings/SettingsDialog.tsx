import { openDialog } from '../ui/Dialog';
import { settingsPages } from './slots';
import './settings.css';
import { Tabs } from 'radix-ui';
import { useTranslation } from 'react-i18next';
import { Dialog } from '../ui/Dialog';

function SettingsDialog({ initialPage, onClose }: { initialPage: string; onClose(): void }) {
  const { t } = useTranslation('settings');
  const pages = settingsPages.useEntries().map(({ item }) => item);

  function close() {
    // A field saves when it loses the focus, which removing it would skip.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    onClose();
  }

  return (
    <Dialog title={t('title')} wide onClose={close}>
      <Tabs.Root className="settings" defaultValue={initialPage} orientation="vertical">
        <Tabs.List aria-label={t('title')}>
          {pages.map(({ id, title }) => (
            <Tabs.Trigger key={id} className="row" value={id}>
              {title()}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {pages.map(({ id, Component }) => (
          <Tabs.Content key={id} value={id}>
            <Component />
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </Dialog>
  );
}

/** Opens Settings at the page with this id. */
export function openSettings(page = 'general'): void {
  openDialog((close) => <SettingsDialog initialPage={page} onClose={close} />);
}
