import type { editor as monaco } from 'monaco-editor/editor';
import { type ComponentProps, useEffect, useEffectEvent, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { copyText } from '../app/desktop';
import { selectLines } from '../assistant/draft';
import { LineCommands, lineJobs, linesInEditor } from '../assistant/line-jobs';
import type { CodeEditor } from '../editor/monaco';
import { SourceView } from '../editor/SourceView';
import { openMenuAt } from '../ui/Menu';
import { SymbolCommands, useSymbolActions, wordAtCursor } from './symbol-actions';

/** A file to read, in which a name leads to its definition and its callers. */
export function NavigableSource({
  rev,
  onMount,
  ...props
}: ComponentProps<typeof SourceView> & { rev?: string }) {
  const { t } = useTranslation('diff');
  const [editor, setEditor] = useState<CodeEditor>();
  const { definition, menuFor } = useSymbolActions();

  function spot() {
    const word = wordAtCursor(editor);
    return word && { ...word, path: props.path, rev };
  }

  const lines = () => linesInEditor(editor, { path: props.path, rev });
  const onSelection = useEffectEvent(({ selection }: monaco.ICursorSelectionChangedEvent) =>
    selectLines(selection.isEmpty() ? null : (lines()?.subject ?? null)),
  );
  const onMouseUp = useEffectEvent(({ event }: monaco.IEditorMouseEvent) => {
    if (event.leftButton && (event.ctrlKey || event.metaKey)) void definition(spot());
  });
  const onContextMenu = useEffectEvent(({ event, target: { position } }: monaco.IEditorMouseEvent) => {
    event.preventDefault();
    if (position && !editor?.getSelection()?.containsPosition(position)) editor?.setPosition(position);
    editor?.focus();
    const selection = editor?.getSelection();
    const text = (selection && editor?.getModel()?.getValueInRange(selection)) ?? '';
    const copy = { label: t('copy'), disabled: text === '', run: () => copyText(text) };
    openMenuAt(event.posx, event.posy, [...menuFor(spot()), ...lineJobs(lines(), spot()), 'separator', copy]);
  });
  useEffect(() => {
    editor?.onMouseUp(onMouseUp);
    editor?.onDidChangeCursorSelection(onSelection);
    editor?.onContextMenu(onContextMenu);
  }, [editor]);

  return (
    <>
      <SymbolCommands spot={spot} />
      <LineCommands key={`${rev} ${props.path}`} lines={lines} />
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
