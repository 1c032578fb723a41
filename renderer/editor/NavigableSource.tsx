import type { editor as monaco } from 'monaco-editor/editor';
import { type ComponentProps, useEffect, useEffectEvent, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { copyText } from '../app/desktop';
import { openMenuAt } from '../ui/Menu';
import type { CodeCursor } from './cursor';
import { linesInEditor, wordAtCursor } from './cursor';
import type { CodeEditor } from './monaco';
import { SourceView } from './SourceView';
import { codeCommands, codeMenu, onCodeSelection, onWordClick } from './slots';

/** A file to read, with the context menu and the commands that features add for code. */
export function NavigableSource({
  rev,
  onMount,
  ...props
}: ComponentProps<typeof SourceView> & { rev?: string }) {
  const { t } = useTranslation('diff');
  const [editor, setEditor] = useState<CodeEditor>();
  const cursor: CodeCursor = {
    word() {
      const word = wordAtCursor(editor);
      return word && { ...word, path: props.path, rev };
    },
    lines: () => linesInEditor(editor, { path: props.path, rev }),
  };

  const onSelection = useEffectEvent(({ selection }: monaco.ICursorSelectionChangedEvent) => {
    for (const listener of onCodeSelection.items()) listener(selection.isEmpty() ? null : cursor.lines());
  });
  const onMouseUp = useEffectEvent(({ event }: monaco.IEditorMouseEvent) => {
    if (!event.leftButton || !(event.ctrlKey || event.metaKey)) return;
    for (const listener of onWordClick.items()) listener(cursor.word());
  });
  const onContextMenu = useEffectEvent(({ event, target: { position } }: monaco.IEditorMouseEvent) => {
    event.preventDefault();
    if (position && !editor?.getSelection()?.containsPosition(position)) editor?.setPosition(position);
    editor?.focus();
    const selection = editor?.getSelection();
    const text = (selection && editor?.getModel()?.getValueInRange(selection)) ?? '';
    const copy = { label: t('copy'), disabled: text === '', run: () => copyText(text) };
    openMenuAt(event.posx, event.posy, [...codeMenu.itemsFor(cursor), 'separator', copy]);
  });
  useEffect(() => {
    editor?.onMouseUp(onMouseUp);
    editor?.onDidChangeCursorSelection(onSelection);
    editor?.onContextMenu(onContextMenu);
  }, [editor]);

  return (
    <>
      <codeCommands.Outlet key={`${rev} ${props.path}`} cursor={cursor} />
      <SourceView
        {...props}
        onMount={(mounted, loaded) => {
          setEditor(mounted);
          return onMount?.(mounted, loaded);
        }}
      />
    </>
  );
}
