import { contextLines, type LineRun } from '../../../core/schemas/diff';
import type { Fold, Move } from '../../../core/schemas/reading-plan';

/** One line of a file's diff: added, removed or unchanged. */
export interface DiffLine {
  kind: LineRun['kind'];
  /** Its place among all the file's lines, shown or not. */
  index: number;
  oldNumber: number;
  newNumber: number;
  text: string;
  end: '' | '\n' | '\r\n';
  /** The block of removed and added lines that it belongs to, or `null` if it is unchanged. */
  change: ChangeBlock | null;
  /** The fold that proves it to hold no edit. */
  fold?: Fold | undefined;
  /** For the old line of code that moved here, that move. It is a line of the file that the code left. */
  movedFrom?: Move;
}

/** Consecutive removed lines, and the added lines that replace them. */
export interface ChangeBlock {
  removed: DiffLine[];
  added: DiffLine[];
}

/** Unchanged lines, by their numbers on the new side. */
export interface ContextRange {
  start: number;
  count: number;
}

/** Some lines of a fold that lie together. They are hidden unless it is open. */
export interface ProvedLines {
  fold: Fold;
  count: number;
  isOpen: boolean;
  /** No line of the fold lies above them. */
  isFirst: boolean;
}

/** Lines that are shown together, and the unchanged lines that are folded away above them. */
interface Hunk {
  firstRow: number;
  /** These come above `foldedAbove`. */
  provedAbove: ProvedLines[];
  foldedAbove: ContextRange;
}

/** One column when unified, two when split. `null` fills a row in which that side has no line. */
export type Column = (DiffLine | null)[];

/**
 * A file's diff arranged for display. A row is a position in the columns, which hold only the lines that are
 * shown.
 */
export interface DiffLayout {
  lines: DiffLine[];
  columns: Column[];
  hunks: Hunk[];
  provedBelow: ProvedLines[];
  foldedBelow: ContextRange;
}

export function splitLineEnd(raw: string): Pick<DiffLine, 'text' | 'end'> {
  const end = raw.endsWith('\r\n') ? '\r\n' : raw.endsWith('\n') ? '\n' : '';
  // Monaco would end the line at a lone carriage return.
  return { text: raw.slice(0, raw.length - end.length).replaceAll('\r', '␍'), end };
}

export function numberLines(runs: readonly LineRun[]): DiffLine[] {
  const lines: DiffLine[] = [];
  let change: ChangeBlock = { removed: [], added: [] };
  for (const { kind, oldStart, newStart, lines: texts } of runs) {
    if (kind === 'context') change = { removed: [], added: [] };
    texts.forEach((raw, offset) => {
      const line: DiffLine = {
        kind,
        index: lines.length,
        oldNumber: oldStart + (kind === 'added' ? 0 : offset),
        newNumber: newStart + (kind === 'removed' ? 0 : offset),
        ...splitLineEnd(raw),
        change: kind === 'context' ? null : change,
      };
      lines.push(line);
      if (kind !== 'context') change[kind].push(line);
    });
  }
  return lines;
}

/** The line in the same place on the other side of a change. */
export function counterpart({ change, kind, index }: DiffLine): DiffLine | undefined {
  if (!change || kind === 'context') return undefined;
  const place = index - (change[kind][0]?.index ?? 0);
  return change[kind === 'added' ? 'removed' : 'added'][place];
}

function numberAfter(line: DiffLine | undefined): number {
  return line ? line.newNumber + (line.kind === 'removed' ? 0 : 1) : 1;
}

function addRows([left = [], right]: Column[], line: DiffLine): void {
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

/** Marks each change that is shown, and the context that Git would give it. Context ends at a hidden line. */
function markNearChanges(lines: readonly DiffLine[], isHidden: (line: DiffLine) => boolean): Uint8Array {
  const isNear = new Uint8Array(lines.length);
  for (const order of [lines, lines.toReversed()]) {
    let left = 0;
    for (const line of order) {
      if (line.change) left = isHidden(line) ? 0 : contextLines + 1;
      if (left-- > 0) isNear[line.index] = 1;
    }
  }
  return isNear;
}

/** Shows each change that no closed fold covers, with its context and whatever has been unfolded. */
export function layOutDiff(
  lines: DiffLine[],
  unfolded: readonly ContextRange[],
  isSplit: boolean,
  opened: readonly Fold[] = [],
): DiffLayout {
  const isHidden = ({ fold }: DiffLine) => fold !== undefined && !opened.includes(fold);
  const isNearChange = markNearChanges(lines, isHidden);
  const columns: Column[] = isSplit ? [[], []] : [[]];
  const hunks: Hunk[] = [];
  const met = new Set<Fold>();
  let proved: ProvedLines[] = [];
  let next = 1;
  for (const line of lines) {
    const { fold, movedFrom } = line;
    // A move whose first line is edited is still named above that line.
    if (movedFrom && !met.has(movedFrom)) {
      proved.push({ fold: movedFrom, count: 0, isOpen: opened.includes(movedFrom), isFirst: true });
      met.add(movedFrom);
    }
    if (fold && (isHidden(line) || !met.has(fold))) {
      const own = proved.find((one) => one.fold === fold);
      if (own) own.count++;
      else if (isHidden(line)) proved.push({ fold, count: 1, isOpen: false, isFirst: !met.has(fold) });
      else
        proved.push({
          fold,
          count: lines.filter((one) => one.fold === fold).length,
          isOpen: true,
          isFirst: true,
        });
      met.add(fold);
    }
    const isUnfolded = ({ start, count }: ContextRange) =>
      line.newNumber >= start && line.newNumber < start + count;
    if (isHidden(line)) next = numberAfter(line);
    else if (isNearChange[line.index] || unfolded.some(isUnfolded)) {
      if (line.newNumber > next || hunks.length === 0 || proved.length > 0) {
        const foldedAbove = { start: next, count: line.newNumber - next };
        hunks.push({ firstRow: columns[0]?.length ?? 0, provedAbove: proved, foldedAbove });
        proved = [];
      }
      addRows(columns, line);
      next = numberAfter(line);
    }
  }
  const foldedBelow = { start: next, count: numberAfter(lines.at(-1)) - next };
  return { lines, columns, hunks, provedBelow: proved, foldedBelow };
}

/** From `first` up to, and not including, `end`. */
export interface RowRange {
  first: number;
  end: number;
}

export function hunkAround({ hunks, columns }: DiffLayout, row: number): RowRange {
  const index = hunks.findLastIndex(({ firstRow }) => firstRow <= row);
  return { first: hunks[index]?.firstRow ?? 0, end: hunks[index + 1]?.firstRow ?? columns[0]?.length ?? 0 };
}

export function linesIn({ columns }: DiffLayout, ranges: readonly RowRange[]): DiffLine[] {
  const found = ranges.flatMap(({ first, end }) => columns.flatMap((column) => column.slice(first, end)));
  return [...new Set(found)].filter((line) => line !== null);
}

/** The row at which each change begins. */
export function changeRows({ columns: [left = [], right = []] }: DiffLayout): number[] {
  const changeAt = (row: number) => (left[row] ?? right[row])?.change;
  return left.flatMap((_, row) => (changeAt(row) && changeAt(row) !== changeAt(row - 1) ? [row] : []));
}
