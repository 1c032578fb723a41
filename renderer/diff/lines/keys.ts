import type { KeyboardEvent } from 'react';
import { lineHeight } from '../../editor/monaco';
import type { FileEditors } from './file-editors';

/**
 * Handles the keys that act differently because the editor is one of many in a list. Returns whether it
 * handled this one.
 */
export function handleEditorKey(
  event: KeyboardEvent,
  editors: FileEditors,
  pageHeight: number,
  onLeave: (step: -1 | 1) => void,
) {
  const editor = editors.active?.editor;
  const position = editor?.getPosition();
  const whole = editor?.getModel()?.getFullModelRange();
  if (!editor?.hasTextFocus() || !position || !whole || event.altKey || event.ctrlKey || event.metaKey)
    return false;
  const { key, shiftKey } = event;
  if (key === 'PageDown' || key === 'PageUp') {
    const pageSize = Math.floor(pageHeight / lineHeight) - 3;
    editor.trigger('keyboard', `cursor${key}${shiftKey ? 'Select' : ''}`, { pageSize });
  } else if (key === 'ArrowDown' && !shiftKey && position.equals(whole.getEndPosition())) {
    onLeave(1);
  } else if (key === 'ArrowUp' && !shiftKey && position.equals(whole.getStartPosition())) {
    onLeave(-1);
  } else {
    return false;
  }
  return true;
}
