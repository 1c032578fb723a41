type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

const namesByCode: Record<string, string> = {
  ArrowLeft: 'Left',
  ArrowRight: 'Right',
  ArrowUp: 'Up',
  ArrowDown: 'Down',
  Backquote: '`',
  Backslash: '\\',
  Comma: ',',
  Equal: '=',
  Minus: '-',
  Slash: '/',
};

/** A key press, written as a command's shortcut is: `Mod+Alt+Shift+K`. */
export function shortcutOf(
  { key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyPress,
  isMac: boolean,
): string {
  // The letter on the key cap, or, where the layout has no Latin letters, the key's position.
  const name = /^[a-z]$/i.test(key)
    ? key.toUpperCase()
    : (namesByCode[code] ?? code.replace(/^(?:Key|Digit)/, ''));
  const [mod, other] = isMac ? [metaKey, ctrlKey] : [ctrlKey, metaKey];
  return [mod && 'Mod', other && 'Other', altKey && 'Alt', shiftKey && 'Shift', name]
    .filter(Boolean)
    .join('+');
}

export function shortcutLabel(shortcut: string, isMac: boolean): string {
  if (!isMac) return shortcut.replace('Mod', 'Ctrl');
  return shortcut.replace('Mod+', '⌘').replace('Alt+', '⌥').replace('Shift+', '⇧');
}

/** Whether a key belongs to an input method, where Enter picks a candidate and must not submit. */
export function isComposing(event: Pick<KeyboardEvent, 'isComposing' | 'keyCode'>): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** Whether a key goes to a text field or an editor. */
export function isTyping({ target }: Pick<KeyboardEvent, 'target'>): boolean {
  const fields = 'input:not([type=checkbox], [type=radio]), textarea, .monaco-editor';
  return target instanceof Element && target.closest(fields) !== null;
}
