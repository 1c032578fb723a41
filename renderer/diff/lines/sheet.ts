import { t } from 'i18next';
import { languageOf } from '../../editor/language';
import { lineHeight, type Monaco } from '../../editor/monaco';
import { EditorColumn, type Numbering } from './column';
import { type Layout, linesIn, type Rows } from './layout';
import { Painter } from './painter';

export const barHeight = 26;
/** A file's header, which sticks to the top of the list. */
const headerHeight = 34;
/** Drawn beyond each edge of the list, so that quick scrolling shows no blank. */
const overscan = 400;

interface SheetEvents {
  /** Where the first row of each hunk now lies, and which rows are drawn. */
  onPlace(hunkTops: number[], inSight: Rows): void;
  onCursor(): void;
}

const rooms = new WeakMap<HTMLElement, { width: number; height: number }>();

/** A list's size when it was last seen, since asking lays the page out. A sheet's observer soon corrects it. */
function roomIn(list: HTMLElement, isFresh = false) {
  const room = (!isFresh && rooms.get(list)) || { width: list.clientWidth, height: list.clientHeight };
  rooms.set(list, room);
  return room;
}

/** One file's lines at their full height in the scrolling list. Only what is near the screen is drawn. */
export class Sheet {
  readonly #columns: EditorColumn[] = [];
  readonly #resizing = new ResizeObserver(() => this.#resize());
  readonly #listening = new AbortController();
  /** By row, the height that is kept free below it. */
  readonly #rooms = new Map<number, number>();
  #active: EditorColumn | undefined;
  #painter: Painter | undefined;
  #hunkTops: number[] = [];
  #inSight: Rows = { first: 0, end: 0 };
  #hasEveryBar = false;
  #room: { width: number; height: number };
  #layout: Layout = { lines: [], columns: [], hunks: [], foldedBelow: { start: 0, count: 0 } };

  constructor(
    private readonly monaco: Monaco,
    private readonly element: HTMLElement,
    private readonly list: HTMLElement,
    private readonly path: string,
    private readonly events: SheetEvents,
  ) {
    list.addEventListener('scroll', () => this.follow(), { signal: this.#listening.signal });
    this.#room = roomIn(list);
    this.#resizing.observe(list);
  }

  /** The column that last had the cursor. */
  get active(): EditorColumn | undefined {
    return this.#active;
  }

  show(layout: Layout, { hasEveryBar, mayTakeFocus }: { hasEveryBar: boolean; mayTakeFocus: boolean }): void {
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
    this.#painter?.stop();
    this.#painter = new Painter(this.monaco, languageOf(this.monaco, this.path), layout, this.#columns);
    this.#layOutEditors();

    const last = lines.at(-1);
    const digits = Math.max(2, String(Math.max(last?.oldNumber ?? 0, last?.newNumber ?? 0)).length);
    const isOnly = (kind: string) => lines.every((line) => line.kind === kind);
    const alone = isOnly('added') ? 'new' : isOnly('removed') ? 'old' : 'both';
    const numberings: Numbering[] = columns.length > 1 ? ['old', 'new'] : [alone];
    numberings.forEach((numbering, index) => {
      const label = t(`diff:column.${numbering}`, { path: this.path });
      this.#columns[index]?.show(columns[index] ?? [], { label, numbering, digits });
    });
    // Following lays the page out, so the caller does that once every file has its lines.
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
    const width = Math.floor(this.#room.width / this.#columns.length);
    const postponeRendering = true;
    for (const { editor } of this.#columns) {
      const height = Math.min(
        contentHeight ?? editor.getLayoutInfo().height,
        this.#room.height + 2 * overscan,
      );
      editor.layout({ width, height }, postponeRendering);
    }
  }

  #resize(): void {
    const { width, height } = roomIn(this.list, true);
    if (width === this.#room.width && height === this.#room.height) return;
    this.#room = { width, height };
    this.#layOutEditors(height);
    this.#measure();
  }

  /** Leaves room for the hunks' bars, and keeps a row level on both sides when only one side wraps. */
  #measure({ follows = true } = {}): void {
    const { hunks, columns } = this.#layout;
    const rowCount = columns[0]?.length ?? 0;
    const bars = hunks.filter(({ foldedAbove }) => this.#hasEveryBar || foldedAbove.count > 0);
    const spaces = this.#columns.map(() => new Map(bars.map(({ firstRow }) => [firstRow, barHeight])));
    for (let row = 0; this.#columns.length > 1 && row < rowCount; row++) {
      const heights = this.#columns.map((column) => column.bottom(row) - column.top(row));
      heights.forEach((height, index) => {
        const short = Math.max(...heights) - height;
        if (short > 0) spaces[index]?.set(row + 1, (spaces[index].get(row + 1) ?? 0) + short);
      });
    }
    for (const [row, height] of this.#rooms) {
      for (const space of spaces) space.set(row + 1, (space.get(row + 1) ?? 0) + height);
    }
    for (const [index, column] of this.#columns.entries()) column.space(spaces[index] ?? new Map());

    const height = this.bottom(rowCount - 1) + (this.#rooms.get(rowCount - 1) ?? 0);
    this.element.style.height = `${height}px`;
    this.#layOutEditors(height);
    this.#hunkTops = hunks.map(({ firstRow }) => this.top(firstRow));
    this.events.onPlace(this.#hunkTops, this.#inSight);
    if (follows) this.follow();
  }

  /** How much of the sheet is above the list's upper edge. */
  get #scrolled(): number {
    return this.list.getBoundingClientRect().top - this.element.getBoundingClientRect().top;
  }

  /** Moves the editors to the part of the sheet that is in sight. */
  follow(): void {
    const scrolled = this.#scrolled;
    for (const { editor, element } of this.#columns) {
      editor.setScrollTop(scrolled - overscan);
      element.style.setProperty(
        '--covered',
        `${Math.max(0, scrolled + headerHeight - editor.getScrollTop())}px`,
      );
    }
    const range = this.#columns[0]?.editor.getVisibleRanges()[0];
    if (!range || !this.#painter) return;
    const heights = () => this.#columns.map(({ editor }) => editor.getContentHeight()).join();
    const before = heights();
    const rows = this.#painter.paint({ first: range.startLineNumber - 1, end: range.endLineNumber });
    if (rows.first !== this.#inSight.first || rows.end !== this.#inSight.end) {
      this.#inSight = rows;
      this.events.onPlace(this.#hunkTops, rows);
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
    this.follow();
    this.events.onCursor();
  }

  showPicked(rows: readonly Rows[]): void {
    for (const column of this.#columns) column.showPicked(rows);
  }

  top(row: number): number {
    return this.#columns[0]?.top(row) ?? 0;
  }

  bottom(row: number): number {
    return Math.max(0, ...this.#columns.map((column) => column.bottom(row)));
  }

  /** Keeps room below a row for something that is drawn over the sheet. */
  keepRoom(row: number, height: number): void {
    if (height > 0) this.#rooms.set(row, height);
    else this.#rooms.delete(row);
    if (this.#columns.length > 0) this.#measure();
  }

  isAboveSight(row: number): boolean {
    return this.top(row) < this.#scrolled;
  }

  /** Moves the cursor, but neither the list nor the focus. */
  placeCursor(row: number): void {
    this.#active ??= this.#columns.at(-1);
    this.#active?.editor.setPosition({ lineNumber: row + 1, column: 1 }, 'model');
  }

  /** Puts the cursor on a row, and brings some of what follows it into sight. */
  focus(row: number): void {
    const column = this.#active ?? this.#columns.at(-1);
    const top = this.top(row) - this.#scrolled;
    if (top < headerHeight || top > this.list.clientHeight * 0.8)
      this.list.scrollTop += top - this.list.clientHeight / 4;
    column?.editor.setPosition({ lineNumber: row + 1, column: 1 });
    column?.editor.focus();
  }

  dispose(): void {
    this.#painter?.stop();
    this.#listening.abort();
    this.#resizing.disconnect();
    for (const column of this.#columns.splice(0)) column.dispose();
  }
}
