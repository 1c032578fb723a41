import { expect, test } from 'vitest';
import { shortcutOf } from './keys';

test.each([
  ['Ctrl on Linux', { key: 'k', code: 'KeyK', ctrlKey: true }, false, 'Mod+K'],
  ['Command on macOS', { key: 'N', code: 'KeyN', metaKey: true, shiftKey: true }, true, 'Mod+Shift+N'],
  ['Ctrl on macOS', { key: 'k', code: 'KeyK', ctrlKey: true }, true, 'Other+K'],
  ['a German layout', { key: 'z', code: 'KeyY', ctrlKey: true }, false, 'Mod+Z'],
  ['a Russian layout', { key: 'л', code: 'KeyK', ctrlKey: true }, false, 'Mod+K'],
])('%s', (_, press, isMac, shortcut) => {
  expect(shortcutOf(press, isMac)).toBe(shortcut);
});
