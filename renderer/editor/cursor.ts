import type { IPosition } from 'monaco-editor/editor';
import type { FileSubject, Subject } from '../../core/assistant/subject';
import type { LineRange } from '../../core/schemas/citation';
import type { WordPosition } from '../../core/schemas/scene';
import type { CodeEditor } from './monaco';
/** The selected lines of a diff or a file, or else the line that the cursor is on. */
export interface SelectedLines {
  subject: Subject;
  /** Where they can be blamed. `null` for lines that only the index has. */
  source: (FileSubject & { lines: LineRange }) | null;
}

/** What the cursor of a diff or a file is on. Each function reads the editor when it is called. */
export interface CodeCursor {
  word(): WordPosition | null;
  lines(): SelectedLines | null;
}

export type Word = Pick<WordPosition, 'line' | 'column' | 'word'>;

export function wordAt(editor: CodeEditor, position: IPosition | null): Word | null {
  const found = position && editor.getModel()?.getWordAtPosition(position);
  return found ? { line: position.lineNumber, column: found.startColumn, word: found.word } : null;
}

export function wordAtCursor(editor: CodeEditor | undefined): Word | null {
  return editor ? wordAt(editor, editor.getPosition()) : null;
}

export function linesInEditor(
  editor: CodeEditor | undefined,
  file: { path: string; rev?: string },
): SelectedLines | null {
  const selection = editor?.getSelection();
  if (!selection) return null;
  const { startLineNumber: startLine, endLineNumber, endColumn } = selection;
  const endLine = Math.max(startLine, endColumn === 1 ? endLineNumber - 1 : endLineNumber);
  const source = { kind: 'file', ...file, lines: { startLine, endLine } } as const;
  return { subject: source, source };
}
