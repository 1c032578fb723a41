import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { Graph, GraphSymbol, Use } from '../graph';
import { bySureness, usesWithin } from './calls';
import { lookUp, type SymbolAsked } from './lookup';
import { toSite } from './results';
import { isCallable, isType, targetsOf, withMembers } from './symbols';

interface Step {
  from: GraphSymbol;
  to: GraphSymbol;
  use: Use;
}

const most = { paths: 5, steps: 20 };

/** Every shortest chain along the uses that pass a test. */
function shortestChains(
  graph: Graph,
  starts: GraphSymbol[],
  ends: GraphSymbol[],
  follows: (use: Use) => boolean,
) {
  const chainsTo = new Map<GraphSymbol, Step[][]>(starts.map((start) => [start, [[]]]));
  let frontier = starts;
  for (let length = 1; length <= most.steps && frontier.length > 0; length++) {
    const reached = new Map<GraphSymbol, Step[][]>();
    for (const from of frontier) {
      const uses = isType(from) ? graph.usesFrom(from) : usesWithin(graph, from);
      for (const use of uses.filter(follows).sort(bySureness)) {
        for (const to of targetsOf(graph, use)) {
          const chains = reached.get(to) ?? [];
          const isKnown = (chainsTo.has(to) && !ends.includes(to)) || chains.at(-1)?.at(-1)?.from === from;
          if (isKnown) continue;
          const longer = (chainsTo.get(from) ?? []).map((chain) => [...chain, { from, to, use }]);
          reached.set(to, [...chains, ...longer].slice(0, most.paths));
        }
      }
    }
    const found = ends.flatMap((end) => reached.get(end) ?? []);
    if (found.length > 0) return found.slice(0, most.paths);
    for (const [symbol, chains] of reached) chainsTo.set(symbol, chains);
    frontier = [...reached.keys()];
  }
  return [];
}

/** Chains of certain calls. Only where there is none may a step be a guess, or a function passed as a value. */
export function callPaths(graph: Graph, input: { from: SymbolAsked; to: SymbolAsked }) {
  const [starts = [], ends = []] = [input.from, input.to].map((asked) =>
    lookUp(graph, asked).flatMap((symbol) => (isType(symbol) ? withMembers(graph, symbol) : symbol)),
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
      chain.map(({ from, to, use }) => ({ from: fullName(from), ...toSite(use, to) })),
    );
    if (paths.length > 0) return { paths };
  }
  return {
    paths: [],
    note: msg`No chain of calls was found. Calls through events, reflection or outside packages are not followed.`,
  };
}
