import type { Monaco } from '../../editor/monaco';
import type { EditorColumn } from './column';
import { colourRows, markRows } from './decorations';
import { hunkAround, type Layout, linesIn, type Rows } from './layout';
import { colourLines, whenGrammarLoads } from './syntax';

const rowsTogether = 60;

/** Marks and colours a layout's rows as they come into sight, each once. */
export class Painter {
  readonly #painted = new Set<number>();
  #isStopped = false;

  constructor(
    private readonly monaco: Monaco,
    private readonly language: string,
    private readonly layout: Layout,
    private readonly columns: readonly EditorColumn[],
  ) {}

  /** Paints these rows and some around them, and gives all of those. */
  paint(rows: Rows): Rows {
    const first = rows.first - (rows.first % rowsTogether);
    const end = Math.ceil(rows.end / rowsTogether) * rowsTogether;
    for (let row = first; row < end; row += rowsTogether) {
      if (this.#painted.has(row)) continue;
      this.#painted.add(row);
      const batch = { first: row, end: Math.min(row + rowsTogether, this.layout.columns[0]?.length ?? 0) };
      for (const column of this.columns) column.decorate(markRows(column.lines, batch));
      whenGrammarLoads(this.monaco, this.language, () => this.#colour(batch));
    }
    return { first, end };
  }

  #colour(rows: Rows): void {
    for (let { first } = rows; first < rows.end && !this.#isStopped; ) {
      const part = { first, end: Math.min(rows.end, hunkAround(this.layout, first).end) };
      const shown = linesIn(this.layout, [part]).sort((one, other) => one.index - other.index);
      const colouring = colourLines(this.monaco, this.language, this.layout.lines, shown);
      for (const column of this.columns) column.decorate(colourRows(column.lines, part, colouring));
      first = part.end;
    }
  }

  /** The editors are about to show something else, which a grammar that loads late must not paint over. */
  stop(): void {
    this.#isStopped = true;
  }
}
