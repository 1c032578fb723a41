import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { languageOf } from './language';
import { type CodeEditor, type EditorOptions, type Monaco, plainOptions, useMonaco } from './monaco';

export interface EditorProps {
  /** Picks the language, and names the editor unless `label` does. */
  path: string;
  label?: string;
  /** The editor's text is replaced whenever this changes to something different from it. */
  text: string;
  /** Makes it editable. Monaco gives every line the line end that most of them have. */
  onChange?(text: string): void;
  options?: EditorOptions;
  /** Runs once the editor has `text`. The function that it returns runs before the editor is disposed. */
  onMount?(editor: CodeEditor, monaco: Monaco): (() => void) | undefined;
}

/** A Monaco editor that fills the rest of a `pane`. */
export function Editor({ path, label = path, text, onChange, options, onMount }: EditorProps) {
  const monaco = useMonaco();
  const host = useRef<HTMLDivElement>(null);
  const isSettingText = useRef(false);
  const [editor, setEditor] = useState<CodeEditor>();
  const readOnly = !onChange;

  const open = useEffectEvent((loaded: Monaco, element: HTMLElement) => {
    const created = loaded.editor.create(element, {
      ...plainOptions,
      ...options,
      automaticLayout: true,
      value: text,
      language: languageOf(loaded, path),
    });
    return { created, cleanUp: onMount?.(created, loaded) };
  });
  const report = useEffectEvent((edited: CodeEditor) =>
    onChange?.(edited.getValue({ preserveBOM: true, lineEnding: '' })),
  );

  useEffect(() => {
    if (!monaco || !host.current) return;
    const { created, cleanUp } = open(monaco, host.current);
    created.onDidChangeModelContent(() => isSettingText.current || report(created));
    setEditor(created);
    return () => {
      cleanUp?.();
      created.dispose();
    };
  }, [monaco]);

  useEffect(() => {
    editor?.updateOptions({ readOnly, domReadOnly: readOnly, ariaLabel: label, ...options });
  }, [editor, readOnly, label, options]);

  useEffect(() => {
    const model = editor?.getModel();
    if (!monaco || !model) return;
    monaco.editor.setModelLanguage(model, languageOf(monaco, path));
    if (model.getValue(undefined, true) === text) return;
    isSettingText.current = true;
    if (readOnly) {
      model.setValue(text);
    } else {
      // As an edit, so that it can be undone.
      model.pushStackElement();
      model.pushEditOperations(null, [{ range: model.getFullModelRange(), text }], () => null);
    }
    isSettingText.current = false;
  }, [monaco, editor, path, text, readOnly]);

  return <div ref={host} className="editor" />;
}
