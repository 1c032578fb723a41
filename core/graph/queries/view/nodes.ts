import { baseName } from '../../../schemas/paths';
import {
  type SceneEdge,
  type SceneNode,
  type SceneRow,
  type SymbolKey,
  symbolKeyOf,
} from '../../../schemas/scene';
import type { Graph, GraphSymbol, Use } from '../../graph';
import type { GraphSource } from '../../query';
import { uniqueBy } from '../results';
import { roleField, roleOf, roleOfSymbol } from '../roles';

/** A graph together with its commit, which is `undefined` for the working tree and Git's index. */
export interface GraphAtRev {
  graph: Graph;
  rev: string | undefined;
}

export function sourceAt(rev: string | undefined, staged = false): GraphSource {
  return rev ? { commit: rev } : staged ? 'index' : 'working';
}

export function findByKey(graph: Graph, { path, name, line }: SymbolKey): GraphSymbol | undefined {
  return graph
    .symbolsIn(path)
    .filter((symbol) => symbolKeyOf(symbol).name === name)
    .sort((one, other) => Math.abs(one.line - line) - Math.abs(other.line - line))[0];
}

export function symbolNode(
  { graph, rev }: GraphAtRev,
  symbol: GraphSymbol,
  role?: SceneNode['role'],
): SceneNode {
  const key = symbolKeyOf(symbol);
  return {
    id: symbol.id,
    label: key.name,
    container: symbol.container,
    topic: { kind: 'symbol', symbol: key, rev },
    role: role ?? roleField(roleOfSymbol(graph, symbol)).role,
  };
}

export function fileNode(graph: Graph, path: string, role?: SceneNode['role']): SceneNode {
  return {
    id: path,
    label: baseName(path),
    topic: { kind: 'file', path },
    size: graph.symbolsIn(path).length,
    role: role ?? roleField(roleOf(graph, path)).role,
  };
}

/** Returns the node of the symbol that contains a use, or of its file for top-level code. */
export function enclosingNode(version: GraphAtRev, { from, path }: Pick<Use, 'from' | 'path'>): SceneNode {
  return from ? symbolNode(version, from) : fileNode(version.graph, path);
}

export function edgeOf(from: SceneNode, to: SceneNode, { confidence }: Pick<Use, 'confidence'>): SceneEdge {
  return { from: from.id, to: to.id, weight: 1, isPossible: confidence === 'possible' };
}

export function rowOf(
  { rev }: GraphAtRev,
  relation: SceneRow['relation'],
  { label, topic, role }: SceneNode,
  { path, line, confidence }: Pick<Use, 'path' | 'line'> & Partial<Pick<Use, 'confidence'>>,
): SceneRow {
  const other = role === 'focus' || role === 'changed' || role === 'outside' ? undefined : role;
  return {
    relation,
    label,
    topic,
    role: other,
    source: { path, line, rev },
    isPossible: confidence === 'possible',
  };
}

export function distinct(nodes: readonly SceneNode[]): SceneNode[] {
  return uniqueBy(nodes, ({ id }) => id);
}
