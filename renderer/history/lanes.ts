import type { HistoryRows } from './rows';

/** A line to a parent further off than this many rows is a long one. */
export const shortLineRows = 30;
/** Long lines beyond this many are drawn only at their two ends, or old branches would fill the pane. */
const longLinesAtOnce = 2;
const blockRows = 32;

/** A line in the commit graph. Its lane is the column that it is drawn in, counted from the left. */
export interface GraphLine {
  lane: number;
  colour: number;
}

/** What is drawn in one row. */
export interface GraphRow {
  dot: GraphLine;
  /** From the top edge to the dot, from the dot to the bottom edge, and from edge to edge. */
  above: GraphLine[];
  below: GraphLine[];
  passing: GraphLine[];
  /** Whether a line to a far child, or to a far parent, ends here as a stub. */
  hasFarChild: boolean;
  hasFarParent: boolean;
}

/** A line that has left a commit and has not yet reached its parent. */
interface OpenLine extends GraphLine {
  /** The commit that it leads down to. */
  to: string;
  isLong: boolean;
}

/** The state between two rows: the lines that pass from one to the next, and the last colour used. */
interface RowBoundary {
  openLines: readonly OpenLine[];
  lastColour: number;
}

function firstFreeLane(taken: readonly GraphLine[]): number {
  let lane = 1;
  while (taken.some((line) => line.lane === lane)) lane++;
  return lane;
}

/**
 * Lays out the commit graph on demand. Lane 0 is reserved for `trunk` and its first parents. Only the
 * boundaries between blocks of rows are stored, so a long history needs little memory.
 */
export function layOutLanes(rows: HistoryRows, trunk: string | undefined) {
  const boundaries: RowBoundary[] = [{ openLines: [], lastColour: 0 }];
  const farParents = new Set<string>();

  function layOutRow(index: number, boundary: RowBoundary): [GraphRow, RowBoundary] {
    const { id = '', parents = [] } = rows.at(index) ?? {};
    let { lastColour } = boundary;
    const newLine = (taken: readonly GraphLine[]) => ({ lane: firstFreeLane(taken), colour: ++lastColour });
    const above = boundary.openLines
      .filter(({ to }) => to === id)
      .sort((one, other) => one.lane - other.lane);
    const passing = boundary.openLines.filter(({ to }) => to !== id);
    const dot = id === trunk ? { lane: 0, colour: 0 } : (above[0] ?? newLine(passing));
    const openLines = [...passing];
    const below: GraphLine[] = [];
    let hasFarParent = false;

    for (const [position, to] of parents.entries()) {
      const isFirst = position === 0;
      const isTrunk = isFirst && dot.lane === 0;
      const shared = openLines.find(
        (openLine) => openLine.to === to && (!isFirst || openLine.lane < dot.lane),
      );
      const distance = rows.indexOf(to) - index;
      const isLong = !isTrunk && (distance <= 0 || distance > shortLineRows);
      if (shared) {
        below.push({ lane: shared.lane, colour: isFirst ? dot.colour : shared.colour });
      } else if (isLong && openLines.filter((openLine) => openLine.isLong).length >= longLinesAtOnce) {
        farParents.add(to);
        hasFarParent = true;
      } else {
        const openLine = { ...(isFirst ? dot : newLine([...openLines, dot])), to, isLong };
        openLines.push(openLine);
        below.push(openLine);
      }
    }
    return [
      { dot, above, below, passing, hasFarChild: farParents.has(id), hasFarParent },
      { openLines, lastColour },
    ];
  }

  function layOutBlock(block: number): GraphRow[] {
    const laidOut: GraphRow[] = [];
    let boundary = boundaries[block];
    const end = Math.min((block + 1) * blockRows, rows.length);
    for (let index = block * blockRows; boundary && index < end; index++) {
      const [row, next] = layOutRow(index, boundary);
      laidOut.push(row);
      boundary = next;
    }
    if (boundary) boundaries[block + 1] = boundary;
    return laidOut;
  }

  let recent = new Map<number, GraphRow[]>();

  function blockAt(index: number): GraphRow[] {
    const block = Math.floor(index / blockRows);
    while (boundaries.length <= block) layOutBlock(boundaries.length - 1);
    if (recent.size > 16) recent = new Map();
    const laidOut = recent.get(block) ?? layOutBlock(block);
    recent.set(block, laidOut);
    return laidOut;
  }

  return {
    /**
     * Lays out one more block, so that a later jump down the list is quick. Returns whether there was one.
     */
    advance(): boolean {
      const isLeft = (boundaries.length - 1) * blockRows < rows.length;
      if (isLeft) layOutBlock(boundaries.length - 1);
      return isLeft;
    },
    rowAt: (index: number) => blockAt(index)[index % blockRows],
    /** How many lanes these rows need. It goes by whole blocks, so that it seldom changes in scrolling. */
    widthOf(first: number, last: number): number {
      let widest = 0;
      for (let index = first - (first % blockRows); index <= last; index += blockRows) {
        for (const { dot, above, below, passing } of blockAt(index)) {
          for (const { lane } of [dot, ...above, ...below, ...passing]) widest = Math.max(widest, lane);
        }
      }
      return widest + 1;
    },
  };
}

export type Lanes = ReturnType<typeof layOutLanes>;
