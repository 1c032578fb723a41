import type { Scene, SceneEdge, SceneNode, SceneRow } from '../../../schemas/scene';

const maxNodes = 16;
const edgesPerNode = 1.25;

/**
 * Merges the edges between each pair of nodes. The weights add up, and the result is marked possible only if
 * every edge is.
 */
function mergeEdges(edges: readonly SceneEdge[]): SceneEdge[] {
  const merged = new Map<string, SceneEdge>();
  for (const { from, to, weight, isPossible = false } of edges) {
    const pair = `${from}\0${to}`;
    const known = merged.get(pair) ?? { weight: 0, isPossible };
    if (from !== to)
      merged.set(pair, {
        from,
        to,
        weight: known.weight + weight,
        isPossible: known.isPossible && isPossible,
      });
  }
  return [...merged.values()];
}

/** Sorts nodes by the total weight of their edges, heaviest first. */
export function busiestFirst(nodes: readonly SceneNode[], edges: readonly SceneEdge[]): SceneNode[] {
  const weights = new Map<string, number>();
  for (const { from, to, weight } of mergeEdges(edges)) {
    for (const id of [from, to]) weights.set(id, (weights.get(id) ?? 0) + weight);
  }
  return nodes.toSorted((one, other) => (weights.get(other.id) ?? 0) - (weights.get(one.id) ?? 0));
}

/**
 * Trims a scene to a readable size. It keeps the first nodes, the strongest edge of each and to each, and then
 * the strongest other edges. `total` includes the nodes that the caller has already left out.
 */
export function trimScene(
  nodes: readonly SceneNode[],
  edges: readonly SceneEdge[],
  rows: SceneRow[],
  total = nodes.length,
): Scene {
  const drawn = nodes.slice(0, maxNodes);
  const ids = new Set(drawn.map(({ id }) => id));
  const strongestFirst = mergeEdges(edges.filter(({ from, to }) => ids.has(from) && ids.has(to))).sort(
    (one, other) => other.weight - one.weight,
  );
  const anchors = drawn.flatMap(
    ({ id }) => strongestFirst.find(({ from, to }) => from === id || to === id) ?? [],
  );
  // Without one of the arrows that lead to it, a node would look unused.
  const arrivals = drawn.flatMap(({ id }) => strongestFirst.find(({ to }) => to === id) ?? []);
  const needed = new Set([...anchors, ...arrivals]);
  const room = Math.max(needed.size, Math.ceil(drawn.length * edgesPerNode));
  const kept = [...needed.union(new Set(strongestFirst))].slice(0, room);
  return {
    nodes: drawn,
    edges: kept,
    rows,
    leftOut: { nodes: total - drawn.length, edges: strongestFirst.length - kept.length },
  };
}
