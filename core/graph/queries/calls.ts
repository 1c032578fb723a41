import type { Unresolved } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { Graph, GraphSymbol, UnresolvedUse, Use, UseSite } from '../graph';
import { lookUpSymbol, type SymbolSelector } from './lookup';
import { byLocation, type Paging, pageOfEach, toCallSite, toSymbolInfo, uniqueBy } from './results';
import { isDeclaredIn, withMembers } from './symbols';

const maxUnresolved = 10;

function positionOf({ path, line, column }: UseSite): string {
  return `${path}:${line}:${column}`;
}

/** Orders uses with certain ones before possible ones, and imports last. */
export function byConfidence(one: Use, other: Use): number {
  const rank = ({ confidence, kind }: Use) =>
    Number(confidence === 'possible') + Number(kind === 'import') * 2;
  return rank(one) - rank(other) || byLocation(one, other) || one.column - other.column;
}

function describeUnresolved(graph: Graph, uses: readonly UnresolvedUse[]): Unresolved {
  return {
    count: uses.length,
    uses: uses.slice(0, maxUnresolved).map(({ name, path, line }) => ({ name, path, line })),
    skippedFiles: graph.totals.skipped,
    withheldFiles: graph.withheld,
  };
}

function splitCalls(uses: readonly Use[], page: Paging) {
  const { calls = [], references = [] } = Object.groupBy(uses, ({ kind }) =>
    kind === 'call' ? 'calls' : 'references',
  );
  return {
    ...pageOfEach({ calls, references }, page),
    totalCalls: calls.length,
    totalReferences: references.length,
  };
}

/** Lists the calls of and references to a symbol, and the unresolved uses of its name. */
export function callersOf(graph: Graph, input: SymbolSelector & Paging) {
  const symbols = lookUpSymbol(graph, input);
  const uses = uniqueBy(symbols.flatMap((symbol) => graph.usesOf(symbol)).sort(byConfidence), positionOf);
  const certain = uses.filter(({ confidence }) => confidence === 'certain');
  const resolved = new Set(certain.map(positionOf));
  const open = graph.unresolvedNamed(symbols[0]?.name ?? '').filter((use) => !resolved.has(positionOf(use)));
  const unresolved = describeUnresolved(graph, open.sort(byLocation));
  const unread = unresolved.skippedFiles + unresolved.withheldFiles;
  const note = msg`No call was resolved to it, which does not prove it unused. Unresolved uses of its name: ${open.length}. Source files not read: ${unread}. Calls by reflection, by a framework or from other projects are not seen.`;
  const { calls, references, ...counts } = splitCalls(uses, input);
  return {
    definitions: symbols.slice(0, maxUnresolved).map(toSymbolInfo),
    calls: calls.map((use) => toCallSite(use)),
    references: references.map((use) => toCallSite(use)),
    ...counts,
    unresolved,
    ...(certain.some(({ kind }) => kind === 'call') ? {} : { note }),
  };
}

/** Returns the uses written in a symbol, including those in its nested functions. */
export function usesWithin(graph: Graph, symbol: GraphSymbol): Use[] {
  return withMembers(graph, symbol).flatMap((member) => graph.usesFrom(member));
}

/** Lists what a symbol calls and refers to. */
export function calleesOf(graph: Graph, input: SymbolSelector & Paging) {
  const symbols = lookUpSymbol(graph, input);
  const all = symbols.flatMap((symbol) => usesWithin(graph, symbol)).sort(byConfidence);
  // Constructing an object calls both the class and its constructor, and one row is enough.
  const constructed = new Set(all.filter(({ to }) => to.kind === 'class').map(positionOf));
  const uses = all.filter((use) => use.to.kind !== 'constructor' || !constructed.has(positionOf(use)));
  const open = symbols.flatMap((symbol) =>
    graph
      .unresolvedIn(symbol.path)
      .filter(
        ({ kind, from, reason }) => kind === 'call' && reason !== 'undeclared' && isDeclaredIn(from, symbol),
      ),
  );
  const toCallee = (use: Use) => ({ ...toCallSite(use, use.to), definedAt: `${use.to.path}:${use.to.line}` });
  const { calls, references, ...counts } = splitCalls(uses, input);
  return {
    definitions: symbols.slice(0, maxUnresolved).map(toSymbolInfo),
    calls: calls.map(toCallee),
    references: references.map(toCallee),
    ...counts,
    unresolved: describeUnresolved(graph, open),
  };
}
