import { msg } from '../../../schemas/message';
import type { Scene, SceneEdge, SceneNode, SceneRow } from '../../../schemas/scene';
import type { Graph, GraphSymbol, Role, Use } from '../../graph';
import type { QueryContext } from '../../query';
import { unresolvedUsesOf } from '../calls';
import type { SourcedGraph } from '../cite';
import { noteUnread } from '../gaps';
import { rankOfRole, roleOfSymbol, roleOfUse } from '../roles';
import { isDeclaredIn } from '../symbols';
import { distinct, edgeOf, enclosingNode, type GraphAtRev, rowOf, symbolNode } from './nodes';
import { trimScene } from './trim';

const maxOnEachSide = 7;
const maxSteps = 1000;

/** Orders uses with product code first, then certain ones, and calls before references. Imports are dropped. */
function byImportance(uses: readonly Use[], roleOfEnd: (use: Use) => Role): Use[] {
  const rank = (use: Use) =>
    4 * rankOfRole(roleOfEnd(use)) + 2 * Number(use.confidence === 'possible') + Number(use.kind !== 'call');
  return uses.filter(({ kind }) => kind !== 'import').sort((one, other) => rank(one) - rank(other));
}

/**
 * Returns the calls written anywhere in a symbol, and its references to functions, which may be callbacks.
 */
function callsFrom(graph: Graph, symbol: GraphSymbol): Use[] {
  return graph
    .usesIn(symbol.path)
    .filter(
      ({ from, to, kind }) =>
        isDeclaredIn(from, symbol) &&
        !isDeclaredIn(to, symbol) &&
        (kind === 'call' || to.kind === 'function' || to.kind === 'method'),
    );
}

/** Draws a symbol with its callers on the left and its callees on the right. */
export function symbolScene(version: GraphAtRev, symbol: GraphSymbol): Scene {
  const { graph } = version;
  const focus = symbolNode(version, symbol, 'focus');
  const callers = byImportance(graph.usesOf(symbol), (use) => roleOfUse(graph, use)).map((use) => ({
    use,
    node: enclosingNode(version, use),
  }));
  const callees = byImportance(callsFrom(graph, symbol), ({ to }) => roleOfSymbol(graph, to)).map((use) => ({
    use,
    node: symbolNode(version, use.to),
  }));
  const sides = [callers, callees].map((side) => distinct(side.map(({ node }) => node)));
  return trimScene(
    distinct([focus, ...sides.flatMap((side) => side.slice(0, maxOnEachSide))]),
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

type FlowStep = Pick<Use, 'to' | 'path' | 'line' | 'confidence'>;

/**
 * Returns a symbol's certain calls and, for a method, its overrides, since a call of the method may run any
 * of them.
 */
function stepsFrom(graph: Graph, symbol: GraphSymbol): FlowStep[] {
  const overrides =
    symbol.kind === 'method'
      ? graph.subs(symbol).filter((override) => roleOfSymbol(graph, override) === roleOfSymbol(graph, symbol))
      : [];
  return [
    ...callsFrom(graph, symbol).filter(({ confidence }) => confidence === 'certain'),
    ...overrides.map((to): FlowStep => ({ to, path: to.path, line: to.line, confidence: 'possible' })),
  ];
}

/** Draws the call tree of a symbol. Each callee appears once, under the caller nearest to the start. */
export function flowScene(version: GraphAtRev, start: GraphSymbol): Scene {
  const focus = symbolNode(version, start, 'focus');
  const reached = new Map<GraphSymbol, { node: SceneNode; steps: FlowStep[] }>([
    [start, { node: focus, steps: [] }],
  ]);
  const edges: SceneEdge[] = [];
  for (const [symbol, caller] of reached) {
    for (const step of stepsFrom(version.graph, symbol)) {
      if (reached.has(step.to) || reached.size > maxSteps) continue;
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
  const notes = reached.size > maxSteps ? [msg`Only the first ${maxSteps} steps are followed.`] : [];
  return { ...trimScene(nodes, edges, rows), notes };
}

/** Says what a list of a symbol's uses may lack. */
export async function noteMissingUses(context: QueryContext, side: SourcedGraph, symbol: GraphSymbol) {
  const { length } = unresolvedUsesOf(side.graph, [symbol]);
  return [
    ...(length > 0 ? [msg`Uses of the name ${symbol.name} that could not be resolved: ${length}`] : []),
    ...(await noteUnread(context, side, [symbol.name])),
  ];
}
