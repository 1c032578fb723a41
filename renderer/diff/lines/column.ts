import type { editor } from 'monaco-editor/editor';
import type { CodeEditor, Monaco } from '../../editor/monaco';
import { type Found, markFound, markPicked } from './decorations';
import { borrowEditor, fillEditor, returnEditor } from './editor-pool';
import type { Column, DiffLine, RowRange } from './layout';

export type Numbering = 'both' | 'old' | 'new';

const blank = '\u00a0';

function numberText(line: DiffLine | null | undefined, numbering: Numbering, digits: number): string {
  if (!line) return '';
  const before = line.kind === 'added' ? '' : String(line.oldNumber);
  const after = line.kind === 'removed' ? '' : String(line.newNumber);
  if (numbering === 'both') return before + after.padStart(digits + 1, blank);
  return numbering === 'old' ? before : after;
}

/** One column of a file's diff, shown in a Monaco editor from the pool. Rows count from 0. */
export class EditorColumn {
  readonly editor: CodeEditor;
  readonly element: HTMLElement;
  readonly #listeners: { dispose(): void }[];
  lines: Column = [];
  #zones: string[] = [];
  #pickedMarks: string[] = [];
  #foundMarks: string[] = [];

  constructor(
    private readonly monaco: Monaco,
    parent: HTMLElement,
    /**
     * `source` is what moved the cursor, such as `mouse`. It is absent when the editor only gains the focus.
     */
    onCursor: (column: EditorColumn, source?: string) => void,
  ) {
    this.editor = borrowEditor(monaco);
    this.element = parent.appendChild(this.editor.getContainerDomNode());
    this.#listeners = [
      this.editor.onDidScrollChange(() => this.#place()),
      // The menu acts on the line that was clicked, unless that is part of the selection.
      this.editor.onContextMenu(
        ({ target: { position } }) => position && this.pointAt(position.lineNumber - 1, position.column),
      ),
      this.editor.onDidFocusEditorText(() => onCursor(this)),
      this.editor.onDidChangeCursorSelection(
        ({ source }) => source.startsWith('model') || onCursor(this, source),
      ),
    ];
  }

  /**
   * The editor is shorter than its text. This offsets it by its scroll position, so that its lines stay still
   * on the page.
   */
  #place(): void {
    this.element.style.marginTop = `${Math.max(0, this.editor.getScrollTop())}px`;
  }

  show(lines: Column, { label, numbering, digits }: { label: string; numbering: Numbering; digits: number }) {
    this.space(new Map());
    fillEditor(this.monaco, this.editor, {
      text: lines.map((line) => line?.text ?? '').join('\n'),
      label,
      numberOf: (number) => numberText(lines[number - 1], numbering, digits),
      numberWidth: numbering === 'both' ? 2 * digits + 2 : digits + 1,
    });
    this.lines = lines;
    this.#pickedMarks = [];
    this.#foundMarks = [];
    this.#place();
  }

  /** Takes the focus, and puts the cursor on a row unless that is part of the selection. */
  pointAt(row: number, column = 1): void {
    const isSelected = this.selectedRows.some(({ first, end }) => row >= first && row < end);
    if (!isSelected) this.editor.setPosition({ lineNumber: row + 1, column }, 'mouse');
    this.editor.focus();
  }

  decorate(decorations: editor.IModelDeltaDecoration[]): void {
    this.editor.getModel()?.deltaDecorations([], decorations);
  }

  showPicked(rows: readonly RowRange[]): void {
    this.#pickedMarks =
      this.editor.getModel()?.deltaDecorations(this.#pickedMarks, markPicked(this.lines, rows)) ?? [];
  }

  showFound(found: Found, rows: RowRange): void {
    this.#foundMarks =
      this.editor.getModel()?.deltaDecorations(this.#foundMarks, markFound(this.lines, found, rows)) ?? [];
  }

  top(row: number): number {
    return this.editor.getTopForLineNumber(row + 1);
  }

  bottom(row: number): number {
    return this.editor.getBottomForLineNumber(row + 1);
  }

  /** Replaces the space that is kept above rows, which takes the colour of the row before it. */
  space(heights: ReadonlyMap<number, number>): void {
    this.editor.changeViewZones((zones) => {
      for (const id of this.#zones) zones.removeZone(id);
      this.#zones = Array.from(heights, ([row, heightInPx]) => {
        const className = `diff-${this.lines[row - 1]?.kind ?? 'filler'}`;
        const fill = () => Object.assign(document.createElement('div'), { className });
        return zones.addZone({ afterLineNumber: row, heightInPx, domNode: fill(), marginDomNode: fill() });
      });
    });
  }

  get cursorRow(): number {
    return (this.editor.getPosition()?.lineNumber ?? 1) - 1;
  }

  get selectedText(): string {
    const range = this.editor.getSelection();
    return (range && this.editor.getModel()?.getValueInRange(range)) ?? '';
  }

  get selectedRows(): RowRange[] {
    return (this.editor.getSelections() ?? [])
      .filter((selection) => !selection.isEmpty())
      .map(({ startLineNumber, endLineNumber, endColumn }) => ({
        first: startLineNumber - 1,
        end: endColumn === 1 ? endLineNumber - 1 : endLineNumber,
      }));
  }

  dispose(): void {
    for (const listener of this.#listeners) listener.dispose();
    this.space(new Map());
    returnEditor(this.editor);
  }
}
