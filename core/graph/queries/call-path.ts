import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { Graph, GraphSymbol, Use } from '../graph';
import { byConfidence, unresolvedUsesOf, usesWithin } from './calls';
import type { SourcedContext } from './cite';
import { describeGaps, findUnreadUsers } from './gaps';
import { lookUpSymbol, type SymbolSelector } from './lookup';
import { toCallSite } from './results';
import { rankOfRole, roleField, roleOfSymbol, roleOfUse } from './roles';
import { isCallable, isType, targetsOf, withMembers } from './symbols';

interface CallEdge {
  from: GraphSymbol;
  to: GraphSymbol;
  use: Use;
}

const maxPaths = 5;

/** Finds the shortest chains from `starts` to `ends`, along the uses that `follows` accepts. */
function shortestChains(
  graph: Graph,
  starts: GraphSymbol[],
  ends: GraphSymbol[],
  follows: (use: Use) => boolean,
) {
  const chainsTo = new Map<GraphSymbol, CallEdge[][]>(starts.map((start) => [start, [[]]]));
  let frontier = starts;
  while (frontier.length > 0) {
    const reached = new Map<GraphSymbol, CallEdge[][]>();
    for (const from of frontier) {
      const uses = isType(from) ? graph.usesFrom(from) : usesWithin(graph, from);
      for (const use of uses.filter(follows).sort(byConfidence)) {
        for (const to of targetsOf(graph, use)) {
          const chains = reached.get(to) ?? [];
          const isKnown = (chainsTo.has(to) && !ends.includes(to)) || chains.at(-1)?.at(-1)?.from === from;
          if (isKnown) continue;
          const longer = (chainsTo.get(from) ?? []).map((chain) => [...chain, { from, to, use }]);
          reached.set(to, [...chains, ...longer].slice(0, maxPaths));
        }
      }
    }
    const found = ends.flatMap((end) => reached.get(end) ?? []);
    if (found.length > 0) return found.slice(0, maxPaths);
    for (const [symbol, chains] of reached) chainsTo.set(symbol, chains);
    // Only the first few chains to a symbol are kept, so those through product code are followed first.
    frontier = [...reached.keys()].sort(
      (one, other) => rankOfRole(roleOfSymbol(graph, one)) - rankOfRole(roleOfSymbol(graph, other)),
    );
  }
  return [];
}

/**
 * Finds chains of certain calls between two symbols. Only if there is none does it try functions passed as
 * values, and then possible calls.
 */
export async function callPaths(
  graph: Graph,
  input: { from: SymbolSelector; to: SymbolSelector },
  context: SourcedContext,
) {
  const [starts = [], ends = []] = [input.from, input.to].map((asked) =>
    lookUpSymbol(graph, asked).flatMap((symbol) => (isType(symbol) ? withMembers(graph, symbol) : symbol)),
  );
  const attempts: ((use: Use) => boolean)[] = [
    ({ kind, confidence }) => kind === 'call' && confidence === 'certain',
    ({ kind, confidence, to }) =>
      confidence === 'certain' && (kind === 'call' || (kind === 'reference' && isCallable(to))),
    ({ kind, confidence, to }) =>
      kind === 'call' || (kind === 'reference' && confidence === 'certain' && isCallable(to)),
  ];
  for (const follows of attempts) {
    const paths = shortestChains(graph, starts, ends, follows).map((chain) =>
      chain.map(({ from, to, use }) => ({
        from: fullName(from),
        ...toCallSite(use, to),
        ...roleField(roleOfUse(graph, use)),
      })),
    );
    if (paths.length > 0) return { paths };
  }
  const unread = await findUnreadUsers(context, { graph, source: context.source }, ends[0]?.name ?? '');
  return {
    paths: [],
    unresolved: describeGaps(graph, unresolvedUsesOf(graph, ends), unread),
    note: msg`No chain of calls was found. Calls through events, reflection or outside packages are not followed.`,
  };
}
