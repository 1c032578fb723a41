import { useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import { bridge } from '../app/api';
import { runCommand, useCommands } from '../app/commands';
import { isComposing, shortcutOf } from '../app/keys';
import { useApi, useWindowState } from '../app/window-state';
import { isDialogOpen } from '../ui/Dialog';

const menuSettleMs = 150;
const textEditingKeys =
  /^(?:Mod\+(?:Shift\+)?[ZYACVX]|(?:Mod\+|Alt\+)?(?:Shift\+)?(?:Left|Right|Up|Down|Backspace|Delete))$/;

function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.closest('input, textarea, .monaco-editor') !== null;
}

/** Gives every registered command its shortcut and its place in the native menus. */
export function CommandBindings() {
  const { t } = useTranslation('window');
  const api = useApi();
  const commands = useCommands();
  const isMac = useWindowState().platform === 'mac';

  useEffect(
    () => bridge.onEvent((event) => event.kind === 'command' && !isDialogOpen() && runCommand(event.id)),
    [],
  );

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (isComposing(event) || isDialogOpen()) return;
      const pressed = shortcutOf(event, isMac);
      if (isTyping(event) && textEditingKeys.test(pressed)) return;
      const command = Object.values(useCommands.getState()).find(
        ({ shortcut, enabled }) => enabled && shortcut === pressed,
      );
      if (!command) return;
      event.preventDefault();
      event.stopPropagation();
      void runCommand(command.id);
    }
    // Captured, since Monaco keeps some of these keys, such as Ctrl+K, for itself.
    window.addEventListener('keydown', onKeyDown, true);
    return () => window.removeEventListener('keydown', onKeyDown, true);
  }, [isMac]);

  useEffect(() => {
    const items = Object.values(commands).map(({ run: _run, enabled = true, ...item }) => ({
      ...item,
      enabled,
    }));
    const labels = t('menu', { returnObjects: true });
    // Refused only when the window has just turned to another repository, which sends its own menu.
    const timer = setTimeout(() => api('window.setMenu', { labels, items }).catch(() => {}), menuSettleMs);
    return () => clearTimeout(timer);
  }, [api, commands, t]);

  return null;
}
