import { useEffect, useState } from 'react';
import { isFocusWaitingFor } from '../ui/focus';
import { Editor, type EditorProps } from './Editor';
import type { CodeEditor } from './monaco';

interface SourceViewProps extends Omit<EditorProps, 'onChange'> {
  /** Lines to mark and scroll into view, counted from 1. */
  marked?: { startLine: number; endLine: number } | undefined;
}

/** A file to read, with line numbers. */
export function SourceView({ marked, onMount, text, ...rest }: SourceViewProps) {
  const [editor, setEditor] = useState<CodeEditor>();
  const { startLine, endLine } = marked ?? {};

  // An editor that is drawn at once mounts before its pane is given the focus, so this waits for the next render.
  useEffect(() => {
    if (editor && isFocusWaitingFor(editor.getContainerDomNode())) editor.focus();
  }, [editor]);

  useEffect(() => {
    if (!editor || !startLine || !endLine) return;
    const range = { startLineNumber: startLine, startColumn: 1, endLineNumber: endLine, endColumn: 1 };
    const marks = editor.createDecorationsCollection([
      { range, options: { isWholeLine: true, className: 'marked-line', marginClassName: 'marked-margin' } },
    ]);
    const immediately = 1;
    editor.setPosition({ lineNumber: startLine, column: 1 });
    editor.revealRangeNearTop(range, immediately);
    return () => marks.clear();
  }, [editor, text, startLine, endLine]);

  return (
    <Editor
      {...rest}
      // Monaco ends a line at a lone carriage return, which would put its numbers out of step with Git's.
      text={text.replace(/\r(?!\n)/g, '␍')}
      onMount={(mounted, monaco) => {
        setEditor(mounted);
        return onMount?.(mounted, monaco);
      }}
    />
  );
}
