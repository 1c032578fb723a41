import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import { ownName, type Scene, type SceneEdge, type SceneNode } from '../../core/schemas/scene';

const nodeHeight = 38;
const characterWidth = 7.3;
const widths = { least: 140, most: 200, padding: 40 };

export interface Box extends Point {
  node: SceneNode;
  width: number;
  height: number;
}

interface SceneLayout {
  width: number;
  height: number;
  /** Placed by their centres, in reading order. */
  boxes: Box[];
  arrows: { edge: SceneEdge; path: string }[];
}

/** A curve that is horizontal at each point, which keeps neighbouring arrows apart. */
function curveThrough(points: readonly Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join(' ');
}

function arrowBetween(from: Box, to: Box, route: readonly Point[]): string {
  const side = to.x >= from.x ? 1 : -1;
  const start = { x: from.x + (side * from.width) / 2, y: from.y };
  const end = { x: to.x - (side * to.width) / 2, y: to.y };
  // Dagre's points alternate between the gaps and the columns passed; only the second keep a line off the boxes.
  const passes = route.slice(1, -1).filter((_, index) => index % 2 === 1);
  const level = passes.flatMap(({ x, y }) =>
    [-side, side].map((step) => ({ x: x + (step * from.width) / 2, y })),
  );
  return curveThrough([start, ...level, end]);
}

/**
 * Dependencies run from left to right. Nodes with no edges are put in rows below, where they take less room.
 */
export function layOutScene({ nodes, edges }: Pick<Scene, 'nodes' | 'edges'>): SceneLayout {
  const longest = Math.max(0, ...nodes.map((node) => ownName(node).length));
  const width = Math.min(widths.most, Math.max(widths.least, longest * characterWidth + widths.padding));
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: 'LR', nodesep: 8, edgesep: 6, ranksep: 36, acyclicer: 'greedy' });
  for (const id of linked) graph.setNode(id, { width, height: nodeHeight });
  for (const { from, to, weight } of edges)
    graph.setEdge(from, to, { weight: Math.ceil(Math.log2(weight + 1)) });
  if (linked.size > 0) layout(graph);

  const { width: drawnWidth = 0, height: drawnHeight = -24 } = graph.graph();
  const perRow = Math.max(3, Math.floor(drawnWidth / (width + 8)));
  const loose = nodes.filter(({ id }) => !linked.has(id));
  const boxOf = (node: SceneNode): Box => {
    const index = loose.indexOf(node);
    const inRows = {
      x: (index % perRow) * (width + 8) + width / 2,
      y: drawnHeight + 24 + Math.floor(index / perRow) * (nodeHeight + 8) + nodeHeight / 2,
    };
    const { x = 0, y = 0 } = index < 0 ? graph.node(node.id) : inRows;
    return { node, x, y, width, height: nodeHeight };
  };
  const boxes = new Map(nodes.map((node) => [node.id, boxOf(node)]));
  const placed = [...boxes.values()].sort((one, other) => one.x - other.x || one.y - other.y);
  return {
    width: Math.max(drawnWidth, ...placed.map(({ x }) => x + width / 2)),
    height: Math.max(0, drawnHeight, ...placed.map(({ y }) => y + nodeHeight / 2)),
    boxes: placed,
    arrows: edges.flatMap((edge) => {
      const [from, to] = [boxes.get(edge.from), boxes.get(edge.to)];
      const route = graph.edge(edge.from, edge.to).points ?? [];
      return from && to ? { edge, path: arrowBetween(from, to, route) } : [];
    }),
  };
}

const directions: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The box that an arrow key leads to: the nearest on that side, preferring those in line. */
export function boxBeside(boxes: readonly Box[], from: Box, key: string): Box | undefined {
  const direction = directions[key];
  if (!direction) return undefined;
  const ahead = ({ x, y }: Box) => (x - from.x) * direction.x + (y - from.y) * direction.y;
  const aside = ({ x, y }: Box) => Math.abs((x - from.x) * direction.y + (y - from.y) * direction.x);
  const distance = (box: Box) => ahead(box) + 2 * aside(box);
  return boxes.filter((box) => ahead(box) > 0).sort((one, other) => distance(one) - distance(other))[0];
}
