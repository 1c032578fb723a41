import { contextLines, type LineRun } from '../../../core/schemas/diff';

export interface Line {
  kind: LineRun['kind'];
  /** Its place among all the file's lines, shown or not. */
  index: number;
  oldNumber: number;
  newNumber: number;
  text: string;
  end: '' | '\n' | '\r\n';
  /** The removed and added lines that it stands among. */
  change: Change | null;
}

export interface Change {
  removed: Line[];
  added: Line[];
}

/** Unchanged lines, by their numbers on the new side. */
export interface Stretch {
  start: number;
  count: number;
}

export interface Hunk {
  firstRow: number;
  foldedAbove: Stretch;
}

/** One column when unified, two when split. `null` fills a row in which that side has no line. */
export type Column = (Line | null)[];

export interface Layout {
  lines: Line[];
  columns: Column[];
  hunks: Hunk[];
  foldedBelow: Stretch;
}

export function numberLines(runs: readonly LineRun[]): Line[] {
  const lines: Line[] = [];
  let change: Change = { removed: [], added: [] };
  for (const { kind, oldStart, newStart, lines: texts } of runs) {
    if (kind === 'context') change = { removed: [], added: [] };
    texts.forEach((raw, offset) => {
      const end = raw.endsWith('\r\n') ? '\r\n' : raw.endsWith('\n') ? '\n' : '';
      const line: Line = {
        kind,
        index: lines.length,
        oldNumber: oldStart + (kind === 'added' ? 0 : offset),
        newNumber: newStart + (kind === 'removed' ? 0 : offset),
        // Monaco would end the line at a lone carriage return.
        text: raw.slice(0, raw.length - end.length).replaceAll('\r', '␍'),
        end,
        change: kind === 'context' ? null : change,
      };
      lines.push(line);
      if (kind !== 'context') change[kind].push(line);
    });
  }
  return lines;
}

/** The line in the same place on the other side of a change. */
export function counterpart({ change, kind, index }: Line): Line | undefined {
  if (!change || kind === 'context') return undefined;
  const place = index - (change[kind][0]?.index ?? 0);
  return change[kind === 'added' ? 'removed' : 'added'][place];
}

function numberAfter(line: Line | undefined): number {
  return line ? line.newNumber + (line.kind === 'removed' ? 0 : 1) : 1;
}

function addRows([left = [], right]: Column[], line: Line): void {
  if (!right) {
    left.push(line);
  } else if (line.kind !== 'added') {
    left.push(line);
    right.push(line.kind === 'context' ? line : (counterpart(line) ?? null));
  } else if (!counterpart(line)) {
    left.push(null);
    right.push(line);
  }
}

/** Shows each change with the context that Git would give it, and whatever has been unfolded. */
export function layOut(lines: Line[], unfolded: readonly Stretch[], isSplit: boolean): Layout {
  const isNearChange = new Uint8Array(lines.length);
  for (const { change, index } of lines) {
    if (change) isNearChange.fill(1, Math.max(0, index - contextLines), index + contextLines + 1);
  }
  const columns: Column[] = isSplit ? [[], []] : [[]];
  const hunks: Hunk[] = [];
  let next = 1;
  for (const line of lines) {
    const isUnfolded = ({ start, count }: Stretch) =>
      line.newNumber >= start && line.newNumber < start + count;
    if (isNearChange[line.index] || unfolded.some(isUnfolded)) {
      if (line.newNumber > next || hunks.length === 0) {
        const foldedAbove = { start: next, count: line.newNumber - next };
        hunks.push({ firstRow: columns[0]?.length ?? 0, foldedAbove });
      }
      addRows(columns, line);
      next = numberAfter(line);
    }
  }
  const foldedBelow = { start: next, count: numberAfter(lines.at(-1)) - next };
  return { lines, columns, hunks, foldedBelow };
}

/** From `first` up to, and not including, `end`. */
export interface Rows {
  first: number;
  end: number;
}

export function hunkAround({ hunks, columns }: Layout, row: number): Rows {
  const index = hunks.findLastIndex(({ firstRow }) => firstRow <= row);
  return { first: hunks[index]?.firstRow ?? 0, end: hunks[index + 1]?.firstRow ?? columns[0]?.length ?? 0 };
}

export function linesIn({ columns }: Layout, ranges: readonly Rows[]): Line[] {
  const found = ranges.flatMap(({ first, end }) => columns.flatMap((column) => column.slice(first, end)));
  return [...new Set(found)].filter((line) => line !== null);
}

/** The row at which each change begins. */
export function changeRows({ columns: [left = [], right = []] }: Layout): number[] {
  const changeAt = (row: number) => (left[row] ?? right[row])?.change;
  return left.flatMap((_, row) => (changeAt(row) && changeAt(row) !== changeAt(row - 1) ? [row] : []));
}
