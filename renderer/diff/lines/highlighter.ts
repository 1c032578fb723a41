import type { Monaco } from '../../editor/monaco';
import type { EditorColumn } from './column';
import { colourRows, markRows } from './decorations';
import { type DiffLayout, hunkAround, linesIn, type RowRange } from './layout';
import { colourLines, whenGrammarLoads } from './syntax';

const rowsTogether = 60;

/** Adds diff decorations and syntax colours to rows when they first become visible. */
export class Highlighter {
  readonly #highlighted = new Set<number>();
  #isStopped = false;

  constructor(
    private readonly monaco: Monaco,
    private readonly language: string,
    private readonly layout: DiffLayout,
    private readonly columns: readonly EditorColumn[],
  ) {}

  /** Highlights these rows and some around them, and returns the whole range. */
  highlight(rows: RowRange): RowRange {
    const first = rows.first - (rows.first % rowsTogether);
    const end = Math.ceil(rows.end / rowsTogether) * rowsTogether;
    for (let row = first; row < end; row += rowsTogether) {
      if (this.#highlighted.has(row)) continue;
      this.#highlighted.add(row);
      const batch = { first: row, end: Math.min(row + rowsTogether, this.layout.columns[0]?.length ?? 0) };
      for (const column of this.columns) column.decorate(markRows(column.lines, batch));
      whenGrammarLoads(this.monaco, this.language, () => this.#colour(batch));
    }
    return { first, end };
  }

  #colour(rows: RowRange): void {
    for (let { first } = rows; first < rows.end && !this.#isStopped; ) {
      const part = { first, end: Math.min(rows.end, hunkAround(this.layout, first).end) };
      const shown = linesIn(this.layout, [part]).sort((one, other) => one.index - other.index);
      const colouring = colourLines(this.monaco, this.language, this.layout.lines, shown);
      for (const column of this.columns) column.decorate(colourRows(column.lines, part, colouring));
      first = part.end;
    }
  }

  /**
   * Call this before the editors show something else, so that a grammar that loads late does not colour it.
   */
  stop(): void {
    this.#isStopped = true;
  }
}
