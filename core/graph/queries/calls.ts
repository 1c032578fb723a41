import type { Unresolved } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { Graph, GraphSymbol, UnresolvedUse, Use, UsePlace } from '../graph';
import { lookUp, type SymbolAsked } from './lookup';
import { byPlace, type Page, pageOfEach, toFound, toSite, uniqueBy } from './results';
import { liesIn, withMembers } from './symbols';

const mostUnresolved = 10;

function positionOf({ path, line, column }: UsePlace): string {
  return `${path}:${line}:${column}`;
}

/** Certain before possible, and imports last. */
export function bySureness(one: Use, other: Use): number {
  const rank = ({ confidence, kind }: Use) =>
    Number(confidence === 'possible') + Number(kind === 'import') * 2;
  return rank(one) - rank(other) || byPlace(one, other) || one.column - other.column;
}

function describeUnresolved(graph: Graph, uses: readonly UnresolvedUse[]): Unresolved {
  return {
    count: uses.length,
    uses: uses.slice(0, mostUnresolved).map(({ name, path, line }) => ({ name, path, line })),
    skippedFiles: graph.totals.skipped,
    withheldFiles: graph.withheld,
  };
}

function splitCalls(uses: readonly Use[], page: Page) {
  const { calls = [], references = [] } = Object.groupBy(uses, ({ kind }) =>
    kind === 'call' ? 'calls' : 'references',
  );
  return {
    ...pageOfEach({ calls, references }, page),
    totalCalls: calls.length,
    totalReferences: references.length,
  };
}

export function callersOf(graph: Graph, input: SymbolAsked & Page) {
  const symbols = lookUp(graph, input);
  const uses = uniqueBy(symbols.flatMap((symbol) => graph.usesOf(symbol)).sort(bySureness), positionOf);
  const certain = uses.filter(({ confidence }) => confidence === 'certain');
  const resolved = new Set(certain.map(positionOf));
  const open = graph.unresolvedNamed(symbols[0]?.name ?? '').filter((use) => !resolved.has(positionOf(use)));
  const unresolved = describeUnresolved(graph, open.sort(byPlace));
  const unread = unresolved.skippedFiles + unresolved.withheldFiles;
  const note = msg`No call was resolved to it, which does not prove it unused. Unresolved uses of its name: ${open.length}. Source files not read: ${unread}. Calls by reflection, by a framework or from other projects are not seen.`;
  const { calls, references, ...counts } = splitCalls(uses, input);
  return {
    definitions: symbols.slice(0, mostUnresolved).map(toFound),
    calls: calls.map((use) => toSite(use)),
    references: references.map((use) => toSite(use)),
    ...counts,
    unresolved,
    ...(certain.some(({ kind }) => kind === 'call') ? {} : { note }),
  };
}

/** What is written in a symbol, in its inner functions too. */
export function usesWithin(graph: Graph, symbol: GraphSymbol): Use[] {
  return withMembers(graph, symbol).flatMap((member) => graph.usesFrom(member));
}

export function calleesOf(graph: Graph, input: SymbolAsked & Page) {
  const symbols = lookUp(graph, input);
  const all = symbols.flatMap((symbol) => usesWithin(graph, symbol)).sort(bySureness);
  // Constructing is a call of the class and of its constructor, and one row is enough.
  const constructed = new Set(all.filter(({ to }) => to.kind === 'class').map(positionOf));
  const uses = all.filter((use) => use.to.kind !== 'constructor' || !constructed.has(positionOf(use)));
  const open = symbols.flatMap((symbol) =>
    graph
      .unresolvedIn(symbol.path)
      .filter(({ kind, from, reason }) => kind === 'call' && reason !== 'undeclared' && liesIn(from, symbol)),
  );
  const toCallee = (use: Use) => ({ ...toSite(use, use.to), definedAt: `${use.to.path}:${use.to.line}` });
  const { calls, references, ...counts } = splitCalls(uses, input);
  return {
    definitions: symbols.slice(0, mostUnresolved).map(toFound),
    calls: calls.map(toCallee),
    references: references.map(toCallee),
    ...counts,
    unresolved: describeUnresolved(graph, open),
  };
}
