import type { Scene, SceneEdge, SceneNode, SceneRow } from '../../../schemas/scene';
import type { Graph, GraphSymbol, Use } from '../../graph';
import { liesIn } from '../symbols';
import { distinct, edgeOf, rowOf, symbolNode, userNode, type Version } from './nodes';
import { legibleScene } from './trim';

const mostOnEachSide = 7;
const mostSteps = 1000;

/** Surest first, and a test after the code that it tests. */
function byImportance(graph: Graph, uses: readonly Use[]): Use[] {
  const rank = ({ confidence, path, kind }: Use) =>
    4 * Number(confidence === 'possible') + 2 * Number(graph.file(path)?.test) + Number(kind !== 'call');
  return uses.filter(({ kind }) => kind !== 'import').sort((one, other) => rank(one) - rank(other));
}

/** What a symbol calls, or hands to another to call, from anywhere in its text. */
function callsFrom(graph: Graph, symbol: GraphSymbol): Use[] {
  return graph
    .usesIn(symbol.path)
    .filter(
      ({ from, to, kind }) =>
        liesIn(from, symbol) &&
        !liesIn(to, symbol) &&
        (kind === 'call' || to.kind === 'function' || to.kind === 'method'),
    );
}

/** A symbol, with its callers on the left and what it calls on the right. */
export function symbolScene(version: Version, symbol: GraphSymbol): Scene {
  const { graph } = version;
  const focus = symbolNode(version, symbol, 'focus');
  const callers = byImportance(graph, graph.usesOf(symbol)).map((use) => ({
    use,
    node: userNode(version, use),
  }));
  const callees = byImportance(graph, callsFrom(graph, symbol)).map((use) => ({
    use,
    node: symbolNode(version, use.to),
  }));
  const sides = [callers, callees].map((side) => distinct(side.map(({ node }) => node)));
  return legibleScene(
    distinct([focus, ...sides.flatMap((side) => side.slice(0, mostOnEachSide))]),
    [
      ...callers.map(({ use, node }) => edgeOf(node, focus, use)),
      ...callees.map(({ use, node }) => edgeOf(focus, node, use)),
    ],
    [
      rowOf(version, 'definition', focus, symbol),
      ...callers.map(({ use, node }) =>
        rowOf(version, use.kind === 'call' ? 'caller' : 'reference', node, use),
      ),
      ...callees.map(({ use, node }) => rowOf(version, 'callee', node, use)),
    ],
    distinct([focus, ...sides.flat()]).length,
  );
}

type Step = Pick<Use, 'to' | 'path' | 'line' | 'confidence'>;

/** A call of a method may run any method that overrides it. */
function stepsFrom(graph: Graph, symbol: GraphSymbol): Step[] {
  const overrides = symbol.kind === 'method' ? graph.subs(symbol).filter(({ test }) => !test) : [];
  return [
    ...callsFrom(graph, symbol).filter(({ confidence }) => confidence === 'certain'),
    ...overrides.map((to): Step => ({ to, path: to.path, line: to.line, confidence: 'possible' })),
  ];
}

/** What a symbol sets going. Each callee comes once, under the caller that is nearest to the start. */
export function flowScene(version: Version, start: GraphSymbol): Scene {
  const focus = symbolNode(version, start, 'focus');
  const reached = new Map<GraphSymbol, { node: SceneNode; steps: Step[] }>([
    [start, { node: focus, steps: [] }],
  ]);
  const edges: SceneEdge[] = [];
  for (const [symbol, caller] of reached) {
    for (const step of stepsFrom(version.graph, symbol)) {
      if (reached.has(step.to) || reached.size > mostSteps) continue;
      const node = symbolNode(version, step.to);
      reached.set(step.to, { node, steps: [] });
      caller.steps.push(step);
      edges.push(edgeOf(caller.node, node, step));
    }
  }
  const rowsUnder = (symbol: GraphSymbol, depth: number): SceneRow[] =>
    (reached.get(symbol)?.steps ?? []).flatMap((step) => [
      { ...rowOf(version, 'callee', symbolNode(version, step.to), step), depth },
      ...rowsUnder(step.to, depth + 1),
    ]);
  const nodes = [...reached.values()].map(({ node }) => node);
  const rows = [rowOf(version, 'definition', focus, start), ...rowsUnder(start, 1)];
  return legibleScene(nodes, edges, rows);
}
