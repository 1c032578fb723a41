import { Menu, type MenuItemConstructorOptions } from 'electron';
import { type MenuBar, type MenuName, menuNames } from '../../core/api/window';

type Role = NonNullable<MenuItemConstructorOptions['role']>;

const isMac = process.platform === 'darwin';
const roles: Partial<Record<MenuName, Role[]>> = {
  file: isMac ? ['close'] : ['close', 'quit'],
  edit: ['undo', 'redo', 'cut', 'copy', 'paste', 'selectAll'],
  view: ['togglefullscreen'],
};

/** Text fields need these. On macOS, the first menu item with the same shortcut would take them away. */
const textKeys = isMac ? ['Mod+Z', 'Mod+Shift+Z'] : [];

/** Builds the native menus from the same commands that the page gives its palette and shortcuts. */
export function buildMenu({ labels, items }: MenuBar, run: (id: string) => void): Menu {
  const closesTab = items.some(({ shortcut }) => shortcut === 'Mod+W');
  const menus = menuNames.map((name) => {
    const commands = items
      .filter(({ menu }) => menu === name)
      .map(
        ({ id, title, shortcut, enabled }): MenuItemConstructorOptions => ({
          id,
          label: title.replaceAll('&', '&&'),
          enabled,
          // The page handles the keys, so that a text field can keep the ones it needs.
          ...(shortcut && !textKeys.includes(shortcut)
            ? { accelerator: shortcut.replace('Mod', 'CommandOrControl'), registerAccelerator: false }
            : {}),
          // macOS ignores `registerAccelerator`.
          click: (_item, _window, { triggeredByAccelerator } = {}) => triggeredByAccelerator || run(id),
        }),
      );
    const standard = (roles[name] ?? []).map(
      (role): MenuItemConstructorOptions => ({
        role,
        label: labels[role] ?? role,
        // While a repository is open, Mod+W closes its tab.
        ...(role === 'close' && closesTab && { accelerator: 'CommandOrControl+Shift+W' }),
      }),
    );
    const separator = commands.length > 0 && standard.length > 0 ? [{ type: 'separator' as const }] : [];
    return { label: labels[name] ?? name, submenu: [...commands, ...separator, ...standard] };
  });
  const shown = menus.filter(({ submenu }) => submenu.length > 0);
  return Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...shown, { role: 'windowMenu' }] : shown);
}
