import { memo } from 'react';
import { rowHeight } from '../ui/VirtualList';
import type { GraphLine, GraphRow } from './lanes';

const middle = rowHeight / 2;
const sideColours = ['--ok', '--purple', '--warn', '--lane-teal', '--bad'];

export function laneColour({ colour }: GraphLine): string {
  return `var(${colour === 0 ? '--accent' : sideColours[(colour - 1) % sideColours.length]})`;
}

interface GraphCellProps {
  row: GraphRow;
  laneCount: number;
  isMerge: boolean;
  isHead: boolean;
}

/** One row of the graph. A lane is one unit wide in the SVG, so that CSS can narrow the lanes to fit the pane. */
export const GraphCell = memo(function GraphCell({ row, laneCount, isMerge, isHead }: GraphCellProps) {
  const { dot, above, below, passing } = row;
  const centre = `M${dot.lane} ${middle}`;
  const curves = (lines: readonly GraphLine[], y: number) =>
    lines.map((line) => ({ line, path: `${centre}Q${line.lane} ${middle} ${line.lane} ${y}` }));
  const stub = (lines: readonly GraphLine[], reach: number) =>
    `${centre}l${lines.some(({ lane }) => lane <= dot.lane) ? 0.6 : 0} ${reach}`;
  const strokes = [
    ...passing.map((line) => ({ line, path: `M${line.lane} 0V${rowHeight}` })),
    ...curves(above, 0),
    ...curves(below, rowHeight),
  ];
  // With many lanes they narrow, and a subject begins right after the lanes of its own row.
  const width = `min(${laneCount}em, 22cqw)`;
  const lanesUsed = 1 + Math.max(dot.lane, ...strokes.map(({ line }) => line.lane));
  return (
    <svg
      className="graph"
      viewBox={`-0.5 0 ${laneCount} ${rowHeight}`}
      preserveAspectRatio="none"
      style={{ width, marginRight: `calc(${width} * ${lanesUsed / laneCount - 1})`, color: laneColour(dot) }}
      aria-hidden="true"
    >
      {strokes.map(({ line, path }) => (
        <path key={path} d={path} style={{ color: laneColour(line) }} />
      ))}
      {row.hasFarChild && <path className="stub" d={stub(above, 2 - middle)} />}
      {row.hasFarParent && <path className="stub" d={stub(below, middle - 2)} />}
      <path className={isHead ? 'dot head' : 'dot'} d={`${centre}h0`} />
      {(isMerge || isHead) && <path className={isHead ? 'hole head' : 'hole'} d={`${centre}h0`} />}
    </svg>
  );
});
