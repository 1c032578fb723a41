import type { Rows } from './rows';

/** A line to a parent further off than this many rows is a long one. */
export const shortLineRows = 30;
/** Long lines beyond this many are drawn only at their two ends, or old branches would fill the pane. */
const longLinesAtOnce = 2;
const blockRows = 32;

export interface Line {
  lane: number;
  colour: number;
}

/** What is drawn in one row. */
export interface GraphRow {
  dot: Line;
  /** From the top edge to the dot, from the dot to the bottom edge, and from edge to edge. */
  above: Line[];
  below: Line[];
  passing: Line[];
  /** Whether a line to a far child, or to a far parent, ends here as a stub. */
  hasFarChild: boolean;
  hasFarParent: boolean;
}

interface Track extends Line {
  /** The commit that it leads down to. */
  to: string;
  isLong: boolean;
}

/** The lines that cross from one row into the next. */
interface Edge {
  tracks: readonly Track[];
  lastColour: number;
}

function firstFreeLane(taken: readonly Line[]): number {
  let lane = 1;
  while (taken.some((line) => line.lane === lane)) lane++;
  return lane;
}

/**
 * Lays out the graph as far as it is asked for. Lane 0 is kept for `trunk` and its first parents.
 * Only the edge between blocks of rows is remembered, so a long history costs little memory.
 */
export function layOutLanes(rows: Rows, trunk: string | undefined) {
  const edges: Edge[] = [{ tracks: [], lastColour: 0 }];
  const farParents = new Set<string>();

  function layOutRow(index: number, edge: Edge): [GraphRow, Edge] {
    const { id = '', parents = [] } = rows.at(index) ?? {};
    let { lastColour } = edge;
    const newLine = (taken: readonly Line[]) => ({ lane: firstFreeLane(taken), colour: ++lastColour });
    const above = edge.tracks.filter(({ to }) => to === id).sort((one, other) => one.lane - other.lane);
    const passing = edge.tracks.filter(({ to }) => to !== id);
    const dot = id === trunk ? { lane: 0, colour: 0 } : (above[0] ?? newLine(passing));
    const tracks = [...passing];
    const below: Line[] = [];
    let hasFarParent = false;

    for (const [position, to] of parents.entries()) {
      const isFirst = position === 0;
      const isTrunk = isFirst && dot.lane === 0;
      const shared = tracks.find((track) => track.to === to && (!isFirst || track.lane < dot.lane));
      const distance = rows.indexOf(to) - index;
      const isLong = !isTrunk && (distance <= 0 || distance > shortLineRows);
      if (shared) {
        below.push({ lane: shared.lane, colour: isFirst ? dot.colour : shared.colour });
      } else if (isLong && tracks.filter((track) => track.isLong).length >= longLinesAtOnce) {
        farParents.add(to);
        hasFarParent = true;
      } else {
        const track = { ...(isFirst ? dot : newLine([...tracks, dot])), to, isLong };
        tracks.push(track);
        below.push(track);
      }
    }
    return [
      { dot, above, below, passing, hasFarChild: farParents.has(id), hasFarParent },
      { tracks, lastColour },
    ];
  }

  function layOutBlock(block: number): GraphRow[] {
    const laidOut: GraphRow[] = [];
    let edge = edges[block];
    const end = Math.min((block + 1) * blockRows, rows.length);
    for (let index = block * blockRows; edge && index < end; index++) {
      const [row, next] = layOutRow(index, edge);
      laidOut.push(row);
      edge = next;
    }
    if (edge) edges[block + 1] = edge;
    return laidOut;
  }

  let recent = new Map<number, GraphRow[]>();

  function blockAt(index: number): GraphRow[] {
    const block = Math.floor(index / blockRows);
    while (edges.length <= block) layOutBlock(edges.length - 1);
    if (recent.size > 16) recent = new Map();
    const laidOut = recent.get(block) ?? layOutBlock(block);
    recent.set(block, laidOut);
    return laidOut;
  }

  return {
    /** Lays out a little more, so that a jump far down need not do it all. Tells whether any is left. */
    advance(): boolean {
      const isLeft = (edges.length - 1) * blockRows < rows.length;
      if (isLeft) layOutBlock(edges.length - 1);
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
