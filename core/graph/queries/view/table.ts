import { findCommit } from '../../../git/commands/rev-parse';
import type { Comparison } from '../../../schemas/git';
import { msg } from '../../../schemas/message';
import {
  type Definition,
  type EntryPoint,
  type Scene,
  type SourceLine,
  symbolKeyOf,
  type Topic,
  type WordPosition,
} from '../../../schemas/scene';
import type { Graph, GraphRoute } from '../../graph';
import type { GraphSource, QueryContext } from '../../query';
import { planReading } from '../../reading/plan';
import { reviewChanges } from '../../review/review';
import { unresolvedUsesOf } from '../calls';
import { noteUnread } from '../gaps';
import { rankOfRole, roleField, roleOfSymbol } from '../roles';
import { roleOfRoute } from '../routes';
import { blastScene } from './blast';
import { flowScene, symbolScene } from './calls';
import { cycleScene, fileScene, folderScene } from './map';
import { findByKey } from './nodes';
import { mapToWorkingTree } from './staged-lines';
import { trimScene } from './trim';

const maxSameNamed = 200;

const sourceAt = (rev: string | undefined, staged = false): GraphSource =>
  rev ? { commit: rev } : staged ? 'index' : 'working';

async function whatChanged(context: QueryContext, comparison: Comparison) {
  const review = await reviewChanges(context, { comparison, omitsNested: true });
  if (comparison.kind === 'staged') {
    await mapToWorkingTree(context, [
      ...review.symbols.flatMap(({ callers, tests }) => [...callers, ...tests]),
      ...review.risks.flatMap<SourceLine>((risk) => (risk.sites.length > 0 ? risk.sites : risk)),
    ]);
  }
  return review;
}

async function blast(context: QueryContext, comparison: Comparison): Promise<Scene> {
  const review = await reviewChanges(context, { comparison, listed: 0 });
  const { from, to: rev } =
    comparison.kind === 'commits'
      ? comparison
      : { from: await findCommit(context.repository, 'HEAD'), to: undefined };
  const source = sourceAt(rev, comparison.kind === 'staged');
  const graph = await context.graph(source);
  const drawn = blastScene({ graph, rev }, review, from ?? undefined);
  if (comparison.kind === 'staged')
    await mapToWorkingTree(
      context,
      drawn.rows.map(({ source }) => source),
    );
  const names = review.symbols.filter(({ change }) => change !== 'added').map(({ name }) => name);
  return {
    ...drawn,
    notes: [...(drawn.notes ?? []), ...(await noteUnread(context, { graph, source }, names))],
  };
}

async function scene(context: QueryContext, topic: Topic): Promise<Scene> {
  if (topic.kind === 'blast') return blast(context, topic.comparison);
  const rev = 'rev' in topic ? topic.rev : undefined;
  const graph = await context.graph(sourceAt(rev));
  if (topic.kind === 'folder') return folderScene(graph, topic.path);
  if (topic.kind === 'file') return fileScene(graph, topic.path);
  if (topic.kind === 'cycle') return cycleScene(graph, topic.paths);
  const symbol = findByKey(graph, topic.symbol);
  if (!symbol) return trimScene([], [], []);
  if (topic.kind === 'flow') return flowScene({ graph, rev }, symbol);
  const { length } = unresolvedUsesOf(graph, [symbol]);
  const notes = [
    ...(length > 0 ? [msg`Uses of the name ${symbol.name} that could not be resolved: ${length}`] : []),
    ...(await noteUnread(context, { graph, source: sourceAt(rev) }, [symbol.name])),
  ];
  return { ...symbolScene({ graph, rev }, symbol), notes };
}

function symbolsAtPosition(graph: Graph, { path, line, column, word }: WordPosition) {
  const isHere = (use: { line: number; column: number }) => use.line === line && use.column === column;
  const meant = graph.symbolsAt(path, line, column);
  // Constructing an object refers to both the class and its constructor, and the class is shown.
  const named = meant.length > 1 ? meant.filter(({ kind }) => kind !== 'constructor') : meant;
  if (named.length > 0) {
    const isCertain = !graph.usesIn(path).some((use) => isHere(use) && use.confidence === 'possible');
    return { symbols: named, isCertain };
  }
  const isOpen = !graph.file(path) || graph.unresolvedIn(path).some(isHere);
  return { symbols: (isOpen ? graph.symbolsNamed(word) : []).slice(0, maxSameNamed), isCertain: false };
}

async function definition(context: QueryContext, position: WordPosition): Promise<Definition> {
  const { symbols, isCertain } = symbolsAtPosition(
    await context.graph(sourceAt(position.rev, position.staged)),
    position,
  );
  const keys = symbols.map(symbolKeyOf);
  if (position.staged) await mapToWorkingTree(context, keys);
  return { symbols: keys, isCertain };
}

function routeEntry(graph: Graph, route: GraphRoute): EntryPoint {
  const { method, path, file, line, handler } = route;
  return {
    kind: 'route',
    label: `${method} ${path}`,
    source: { path: file, line },
    topic: handler ? { kind: 'flow', symbol: symbolKeyOf(handler) } : { kind: 'file', path: file },
    ...roleField(roleOfRoute(graph, route)),
  };
}

async function entries(context: QueryContext): Promise<EntryPoint[]> {
  const graph = await context.graph();
  const handlers = new Set(graph.routes().map(({ handler }) => handler));
  const starts = graph
    .symbols()
    .filter((symbol) => symbol.entry && !symbol.test && !handlers.has(symbol))
    .map((start): EntryPoint => {
      const symbol = symbolKeyOf(start);
      const role = roleField(roleOfSymbol(graph, start));
      return { kind: 'entry', label: symbol.name, source: symbol, topic: { kind: 'flow', symbol }, ...role };
    });
  return [...graph.routes().map((route) => routeEntry(graph, route)), ...starts].sort(
    (one, other) => rankOfRole(one.role) - rankOfRole(other.role),
  );
}

async function sourceFiles(context: QueryContext): Promise<string[]> {
  return (await context.graph()).paths();
}

/** The queries that only the window uses. */
export const viewQueries = { whatChanged, planReading, scene, definition, entries, sourceFiles };
