import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { Graph, GraphSymbol, Use } from '../graph';
import { byConfidence, usesWithin } from './calls';
import { lookUpSymbol, type SymbolSelector } from './lookup';
import { toCallSite } from './results';
import { isCallable, isType, targetsOf, withMembers } from './symbols';

interface CallEdge {
  from: GraphSymbol;
  to: GraphSymbol;
  use: Use;
}

const limits = { paths: 5, steps: 20 };

/** Finds the shortest chains from `starts` to `ends`, along the uses that `follows` accepts. */
function shortestChains(
  graph: Graph,
  starts: GraphSymbol[],
  ends: GraphSymbol[],
  follows: (use: Use) => boolean,
) {
  const chainsTo = new Map<GraphSymbol, CallEdge[][]>(starts.map((start) => [start, [[]]]));
  let frontier = starts;
  for (let length = 1; length <= limits.steps && frontier.length > 0; length++) {
    const reached = new Map<GraphSymbol, CallEdge[][]>();
    for (const from of frontier) {
      const uses = isType(from) ? graph.usesFrom(from) : usesWithin(graph, from);
      for (const use of uses.filter(follows).sort(byConfidence)) {
        for (const to of targetsOf(graph, use)) {
          const chains = reached.get(to) ?? [];
          const isKnown = (chainsTo.has(to) && !ends.includes(to)) || chains.at(-1)?.at(-1)?.from === from;
          if (isKnown) continue;
          const longer = (chainsTo.get(from) ?? []).map((chain) => [...chain, { from, to, use }]);
          reached.set(to, [...chains, ...longer].slice(0, limits.paths));
        }
      }
    }
    const found = ends.flatMap((end) => reached.get(end) ?? []);
    if (found.length > 0) return found.slice(0, limits.paths);
    for (const [symbol, chains] of reached) chainsTo.set(symbol, chains);
    frontier = [...reached.keys()];
  }
  return [];
}

/**
 * Finds chains of certain calls between two symbols. Only if there is none does it try functions passed as
 * values, and then possible calls.
 */
export function callPaths(graph: Graph, input: { from: SymbolSelector; to: SymbolSelector }) {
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
      chain.map(({ from, to, use }) => ({ from: fullName(from), ...toCallSite(use, to) })),
    );
    if (paths.length > 0) return { paths };
  }
  return {
    paths: [],
    note: msg`No chain of calls was found. Calls through events, reflection or outside packages are not followed.`,
  };
}
