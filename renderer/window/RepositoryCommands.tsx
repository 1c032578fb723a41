import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { openIn } from '../app/desktop';
import { go, useCanGo } from '../app/navigation';
import { resetPaneWidths } from './pane-widths';
import { useTabCommands } from './tab-actions';

export function RepositoryCommands() {
  const { t } = useTranslation('window');
  useTabCommands();
  useCommand({
    id: 'back',
    title: t('back'),
    menu: 'view',
    shortcut: 'Alt+Left',
    enabled: useCanGo(-1),
    run: () => go(-1),
  });
  useCommand({
    id: 'forward',
    title: t('forward'),
    menu: 'view',
    shortcut: 'Alt+Right',
    enabled: useCanGo(1),
    run: () => go(1),
  });
  useCommand({
    id: 'openIn.editor',
    title: t('openIn.editor'),
    menu: 'repository',
    shortcut: 'Mod+Shift+E',
    run: () => openIn('editor'),
  });
  useCommand({
    id: 'openIn.terminal',
    title: t('openIn.terminal'),
    menu: 'repository',
    shortcut: 'Mod+`',
    run: () => openIn('terminal'),
  });
  useCommand({
    id: 'openIn.fileManager',
    title: t('openIn.fileManager'),
    menu: 'repository',
    shortcut: 'Mod+Shift+O',
    run: () => openIn('fileManager'),
  });
  useCommand({ id: 'layout.reset', title: t('resetLayout'), menu: 'view', run: resetPaneWidths });
  return null;
}
