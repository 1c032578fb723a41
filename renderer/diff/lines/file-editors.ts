import { t } from 'i18next';
import { languageOf } from '../../editor/language';
import { lineHeight, type Monaco } from '../../editor/monaco';
import { EditorColumn, type Numbering } from './column';
import type { Found } from './decorations';
import { Highlighter } from './highlighter';
import { type DiffLayout, type DiffLine, linesIn, type RowRange } from './layout';

export const barHeight = 26;
/** A file's header, which sticks to the top of the list. */
const headerHeight = 34;
/** Drawn beyond each edge of the list, so that quick scrolling shows no blank. */
const overscan = 400;

interface FileEditorsEvents {
  /** Where the first row of each hunk now lies, and which rows are drawn. */
  onLayout(hunkTops: number[], visibleRows: RowRange): void;
  onCursor(): void;
}

const listSizes = new WeakMap<HTMLElement, { width: number; height: number }>();

/**
 * A list's size, cached because measuring forces a layout. The resize observer in `FileEditors` updates it.
 */
function sizeOfList(list: HTMLElement, isFresh = false) {
  const size = (!isFresh && listSizes.get(list)) || { width: list.clientWidth, height: list.clientHeight };
  listSizes.set(list, size);
  return size;
}

/**
 * The Monaco editors that show one file's diff: one when unified, and two when split. Their container takes
 * the full height of the lines in the scrolling list, but the editors cover only the visible part and move as
 * it scrolls.
 */
export class FileEditors {
  readonly #columns: EditorColumn[] = [];
  readonly #resizing = new ResizeObserver(() => this.#resize());
  readonly #listening = new AbortController();
  /** By row, the height that is kept free below it. */
  readonly #reservedHeights = new Map<number, number>();
  #active: EditorColumn | undefined;
  #highlighter: Highlighter | undefined;
  #hunkTops: number[] = [];
  #visibleRows: RowRange = { first: 0, end: 0 };
  #hasEveryBar = false;
  #found: Found = { pattern: null, current: null };
  #listSize: { width: number; height: number };
  #layout: DiffLayout = {
    lines: [],
    columns: [],
    hunks: [],
    provedBelow: [],
    foldedBelow: { start: 0, count: 0 },
  };

  constructor(
    private readonly monaco: Monaco,
    private readonly element: HTMLElement,
    private readonly list: HTMLElement,
    private readonly path: string,
    private readonly events: FileEditorsEvents,
  ) {
    list.addEventListener('scroll', () => this.followScroll(), { signal: this.#listening.signal });
    this.#listSize = sizeOfList(list);
    this.#resizing.observe(list);
  }

  /** The column that last had the cursor. */
  get active(): EditorColumn | undefined {
    return this.#active;
  }

  show(
    layout: DiffLayout,
    { hasEveryBar, mayTakeFocus }: { hasEveryBar: boolean; mayTakeFocus: boolean },
  ): void {
    const { columns, lines } = layout;
    const hadFocus = this.#active?.editor.hasTextFocus();
    const cursorRow = this.#active?.cursorRow ?? 0;
    const cursorAt = linesIn(this.#layout, [{ first: cursorRow, end: cursorRow + 1 }])[0]?.newNumber ?? 0;
    for (const spare of this.#columns.splice(columns.length)) spare.dispose();
    while (this.#columns.length < columns.length) {
      this.#columns.push(new EditorColumn(this.monaco, this.element, (...event) => this.#onCursor(...event)));
    }
    this.#layout = layout;
    this.#hasEveryBar = hasEveryBar;
    this.#highlighter?.stop();
    this.#highlighter = new Highlighter(
      this.monaco,
      languageOf(this.monaco, this.path),
      layout,
      this.#columns,
    );
    this.#layOutEditors();

    const digits = String(
      lines.reduce((most, line) => Math.max(most, line.oldNumber, line.newNumber), 10),
    ).length;
    const isOnly = (kind: string) => lines.every((line) => line.kind === kind);
    const alone = isOnly('added') ? 'new' : isOnly('removed') ? 'old' : 'both';
    const numberings: Numbering[] = columns.length > 1 ? ['old', 'new'] : [alone];
    numberings.forEach((numbering, index) => {
      const label = t(`diff:column.${numbering}`, { path: this.path });
      this.#columns[index]?.show(columns[index] ?? [], { label, numbering, digits });
    });
    // `followScroll` forces a layout, so the caller runs it once, after every file has its lines.
    this.#measure({ follows: false });

    if (!this.#active) return;
    if (!this.#columns.includes(this.#active)) this.#active = undefined;
    const row = columns[0]?.findIndex((line) => line && line.newNumber >= cursorAt) ?? 0;
    this.placeCursor(row < 0 ? (columns[0]?.length ?? 1) - 1 : row);
    // A button that has done its work may have gone, and taken the focus with it.
    if (hadFocus || (mayTakeFocus && document.activeElement === document.body)) this.active?.editor.focus();
  }

  /** An editor is as tall as its lines, but no taller than the list and its overscan. */
  #layOutEditors(contentHeight?: number): void {
    const width = Math.floor(this.#listSize.width / this.#columns.length);
    const postponeRendering = true;
    for (const { editor } of this.#columns) {
      const height = Math.min(
        contentHeight ?? editor.getLayoutInfo().height,
        this.#listSize.height + 2 * overscan,
      );
      editor.layout({ width, height }, postponeRendering);
    }
  }

  #resize(): void {
    const { width, height } = sizeOfList(this.list, true);
    if (width === this.#listSize.width && height === this.#listSize.height) return;
    this.#listSize = { width, height };
    this.#layOutEditors(height);
    this.#measure();
  }

  /** Leaves room for the hunks' bars, and keeps a row level on both sides when only one side wraps. */
  #measure({ follows = true } = {}): void {
    const { hunks, columns } = this.#layout;
    const rowCount = columns[0]?.length ?? 0;
    const bars = hunks
      .map(({ firstRow, provedAbove, foldedAbove }): [number, number] => [
        firstRow,
        barHeight * (provedAbove.length + Number(this.#hasEveryBar || foldedAbove.count > 0)),
      ])
      .filter(([, height]) => height > 0);
    const spaces = this.#columns.map(() => new Map(bars));
    for (let row = 0; this.#columns.length > 1 && row < rowCount; row++) {
      const heights = this.#columns.map((column) => column.bottom(row) - column.top(row));
      heights.forEach((height, index) => {
        const short = Math.max(...heights) - height;
        if (short > 0) spaces[index]?.set(row + 1, (spaces[index].get(row + 1) ?? 0) + short);
      });
    }
    for (const [row, height] of this.#reservedHeights) {
      for (const space of spaces) space.set(row + 1, (space.get(row + 1) ?? 0) + height);
    }
    for (const [index, column] of this.#columns.entries()) column.space(spaces[index] ?? new Map());

    const height = this.bottom(rowCount - 1) + (this.#reservedHeights.get(rowCount - 1) ?? 0);
    this.element.style.height = `${height}px`;
    this.#layOutEditors(height);
    this.#hunkTops = hunks.map(({ firstRow }) => this.top(firstRow));
    this.events.onLayout(this.#hunkTops, this.#visibleRows);
    if (follows) this.followScroll();
  }

  /** How many pixels of the container are above the list's top edge. */
  get #scrolled(): number {
    return this.list.getBoundingClientRect().top - this.element.getBoundingClientRect().top;
  }

  /** Moves the editors to the visible part of the container. */
  followScroll(): void {
    const scrolled = this.#scrolled;
    for (const { editor } of this.#columns) editor.setScrollTop(scrolled - overscan);
    const range = this.#columns[0]?.editor.getVisibleRanges()[0];
    if (!range || !this.#highlighter) return;
    const heights = () => this.#columns.map(({ editor }) => editor.getContentHeight()).join();
    const before = heights();
    const rows = this.#highlighter.highlight({ first: range.startLineNumber - 1, end: range.endLineNumber });
    if (rows.first !== this.#visibleRows.first || rows.end !== this.#visibleRows.end) {
      this.#visibleRows = rows;
      this.events.onLayout(this.#hunkTops, rows);
      if (this.#found.pattern) this.#showFound();
    }
    // A line end's label can make its line wrap.
    if (heights() !== before) this.#measure();
  }

  #onCursor(column: EditorColumn, source?: string): void {
    this.#active = column;
    const position = column.editor.getPosition();
    if (!source || !position) return;
    const top = column.editor.getTopForPosition(position.lineNumber, position.column) - this.#scrolled;
    const margin = source === 'mouse' ? 0 : 2 * lineHeight;
    const beyondTop = Math.min(0, top - headerHeight - margin);
    this.list.scrollTop += beyondTop || Math.max(0, top + lineHeight + margin - this.list.clientHeight);
    this.followScroll();
    this.events.onCursor();
  }

  showPicked(rows: readonly RowRange[]): void {
    for (const column of this.#columns) column.showPicked(rows);
  }

  /** Marks a search's matches in the rows that are drawn, now and as the list scrolls. */
  markFound(found: Found): void {
    if (!found.pattern && !this.#found.pattern) return;
    this.#found = found;
    this.#showFound();
  }

  #showFound(): void {
    for (const column of this.#columns) column.showFound(this.#found, this.#visibleRows);
  }

  /** Scrolls to a match and puts the cursor on it, and leaves the focus where it is. */
  goToMatch(line: DiffLine, row: number, offset: number): void {
    const column = this.#columns.findLast(({ lines }) => lines[row] === line);
    if (!column) return;
    this.#active = column;
    column.editor.setPosition({ lineNumber: row + 1, column: offset + 1 }, 'model');
    this.#scrollTo(column.editor.getTopForPosition(row + 1, offset + 1));
  }

  /** Takes the focus with the cursor on the current match. Says whether this file has that. */
  focusMatch(): boolean {
    if (!this.#found.current || !this.#active) return false;
    this.#scrollTo(this.top(this.#active.cursorRow));
    this.#active.editor.focus();
    return true;
  }

  /** Scrolls so that a height in the container is visible, with some lines after it. */
  #scrollTo(height: number): void {
    const top = height - this.#scrolled;
    if (top < headerHeight || top > this.list.clientHeight * 0.8)
      this.list.scrollTop += top - this.list.clientHeight / 4;
  }

  top(row: number): number {
    return this.#columns[0]?.top(row) ?? 0;
  }

  bottom(row: number): number {
    return Math.max(0, ...this.#columns.map((column) => column.bottom(row)));
  }

  /** Reserves space below a row for an annotation that is drawn over the editors. */
  reserveHeight(row: number, height: number): void {
    if (height > 0) this.#reservedHeights.set(row, height);
    else this.#reservedHeights.delete(row);
    if (this.#columns.length > 0) this.#measure();
  }

  /** The row under the pointer, and where its line number ends. */
  rowAt({ target, clientX, clientY }: MouseEvent) {
    const column = this.#columns.find(({ element }) => element.contains(target as Node));
    const row = (column?.editor.getTargetAtClientPoint(clientX, clientY)?.position?.lineNumber ?? 0) - 1;
    const line = column?.lines[row];
    if (!column || !line) return null;
    const left = column.element.offsetLeft + column.editor.getLayoutInfo().decorationsLeft;
    return { column, row, top: column.top(row), left };
  }

  isScrolledPast(row: number): boolean {
    return this.top(row) < this.#scrolled;
  }

  /** Moves the cursor, but neither the list nor the focus. */
  placeCursor(row: number): void {
    this.#active ??= this.#columns.at(-1);
    this.#active?.editor.setPosition({ lineNumber: row + 1, column: 1 }, 'model');
  }

  /** Puts the cursor on a row, and scrolls so that some lines after it are visible too. */
  focus(row: number): void {
    const column = this.#active ?? this.#columns.at(-1);
    this.#scrollTo(this.top(row));
    column?.editor.setPosition({ lineNumber: row + 1, column: 1 });
    column?.editor.focus();
  }

  dispose(): void {
    this.#highlighter?.stop();
    this.#listening.abort();
    this.#resizing.disconnect();
    for (const column of this.#columns.splice(0)) column.dispose();
  }
}
