import { useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import { runAfter } from '../../core/api/idle';
import { bridge } from '../app/api';
import { runCommand, useCommands } from '../app/commands';
import { isComposing, isTyping, shortcutOf } from '../app/keys';
import { useApi, useWindowState } from '../app/window-state';
import { isDialogOpen } from '../ui/Dialog';

const menuSettleMs = 150;
const undoKeys = /^Mod\+(?:Shift\+)?[ZY]$/;
const textEditingKeys =
  /^(?:Mod\+(?:Shift\+)?[ZYACVX]|(?:Mod\+|Alt\+)?(?:Shift\+)?(?:Left|Right|Up|Down|Backspace|Delete))$/;

/** A diff and a checkbox take the focus as a field does, but have no typing to undo. */
function hasOwnUndo({ target }: KeyboardEvent): boolean {
  return !(target instanceof Element && target.matches('.diff-column textarea.inputarea, [type=checkbox]'));
}

/** A file that is only read leaves Back and Forward their keys, so that one can return from a definition. */
function isBackInFile({ target }: KeyboardEvent, pressed: string): boolean {
  const isInFile = target instanceof Element && target.matches('.file-text :not(.find-widget *)');
  return isInFile && (pressed === 'Alt+Left' || pressed === 'Alt+Right');
}

function isListsOwnKey({ target }: KeyboardEvent, pressed: string): boolean {
  return target instanceof HTMLElement && (target.dataset.ownKeys?.split(' ').includes(pressed) ?? false);
}

/** Gives every registered command its shortcut and its place in the native menus. */
export function CommandBindings() {
  const { t } = useTranslation('window');
  const api = useApi();
  const isMac = useWindowState().platform === 'mac';

  useEffect(
    () => bridge.onEvent((event) => event.kind === 'command' && !isDialogOpen() && runCommand(event.id)),
    [],
  );

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (isComposing(event) || isDialogOpen()) return;
      const pressed = shortcutOf(event, isMac);
      if (isListsOwnKey(event, pressed)) return;
      const isFieldsKey = undoKeys.test(pressed) ? hasOwnUndo(event) : textEditingKeys.test(pressed);
      if (isTyping(event) && isFieldsKey && !isBackInFile(event, pressed)) return;
      // Chromium would undo typing in a field that no longer has the focus.
      if (undoKeys.test(pressed)) event.preventDefault();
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
    let cancelSend = () => {};
    let sent = '';
    function send() {
      const items = Object.values(useCommands.getState()).flatMap(
        ({ run: _run, menu, enabled = true, ...item }) => (menu ? { ...item, menu, enabled } : []),
      );
      // Each diff registers the same commands anew, and building a native menu is slow.
      const listing = items
        .map((item) => JSON.stringify(item))
        .sort()
        .join();
      if (listing === sent) return;
      sent = listing;
      // Refused only when the window has just turned to another repository, which sends its own menu.
      api('window.setMenu', { labels: t('menu', { returnObjects: true }), items }).catch(() => {});
    }
    function sendOnceSettled() {
      cancelSend();
      cancelSend = runAfter(menuSettleMs, send);
    }
    sendOnceSettled();
    const stop = useCommands.subscribe(sendOnceSettled);
    return () => {
      stop();
      cancelSend();
    };
  }, [api, t]);

  return null;
}
