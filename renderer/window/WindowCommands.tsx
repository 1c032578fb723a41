import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { openRepository } from '../app/desktop';
import { showLogs } from '../app/recovery';
import { useApi } from '../app/window-state';
import { openSettings } from '../settings/SettingsDialog';
import { openDialog } from '../ui/Dialog';
import { Palette } from './Palette';
import { ShortcutsDialog } from './ShortcutsDialog';

/** The commands that need no repository. */
export function WindowCommands() {
  const { t } = useTranslation('window');
  const api = useApi();

  useCommand({
    id: 'window.open',
    title: t('open'),
    menu: 'file',
    shortcut: 'Mod+O',
    async run() {
      const path = await api('window.chooseFolder', undefined);
      if (path) openRepository(path);
    },
  });
  useCommand({
    id: 'window.new',
    title: t('newWindow'),
    menu: 'file',
    shortcut: 'Mod+Alt+N',
    run: () => api('window.new', undefined),
  });
  useCommand({
    id: 'settings',
    title: t('settings'),
    menu: 'file',
    shortcut: 'Mod+,',
    run: () => openSettings(),
  });
  useCommand({
    id: 'palette',
    title: t('palette.title'),
    menu: 'view',
    shortcut: 'Mod+K',
    run: () => openDialog((close) => <Palette onClose={close} />),
  });
  useCommand({
    id: 'zoom.in',
    title: t('zoomIn'),
    menu: 'view',
    shortcut: 'Mod+=',
    run: () => api('window.zoom', 'in'),
  });
  useCommand({
    id: 'zoom.out',
    title: t('zoomOut'),
    menu: 'view',
    shortcut: 'Mod+-',
    run: () => api('window.zoom', 'out'),
  });
  useCommand({
    id: 'zoom.reset',
    title: t('zoomReset'),
    menu: 'view',
    shortcut: 'Mod+0',
    run: () => api('window.zoom', 'reset'),
  });
  useCommand({
    id: 'shortcuts',
    title: t('shortcuts'),
    menu: 'help',
    shortcut: 'Mod+/',
    run: () => openDialog((close) => <ShortcutsDialog onClose={close} />),
  });
  useCommand({ id: 'logs', title: t('showLogs'), menu: 'help', run: showLogs });
  return null;
}
