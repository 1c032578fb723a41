import { readShallowCommits } from '../../git/commands/shallow';
import type { Hotspot, Radar } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { firstFew } from '../../schemas/text';
import { churnCounter } from '../coverage/churn';
import { fractionCovered, readCoverage } from '../coverage/reports';
import type { Graph, GraphSymbol } from '../graph';
import type { SourcedContext } from './cite';
import { importCycles } from './cycles';
import { findReasonsToDoubt } from './gaps';
import { byLocation, type Paging, pageOfEach, toSymbolInfo } from './results';
import { isBodiless, isCallable } from './symbols';
import { isTested } from './tested';
import { partlyReadFiles } from './unread';
import { countUsage } from './usage';

/**
 * Returns a factor from 1, for untested code, down to 0.15. Without a coverage report, a more distant test
 * counts for less, and a test that only may reach the code counts as a distant one.
 */
function untestedFactor({
  coverage,
  testDistance,
  tested,
}: Pick<Hotspot, 'coverage' | 'testDistance' | 'tested'>): number {
  return 1 - 0.85 * (coverage ?? (tested === 'no' ? 0 : 0.9 / (testDistance ?? 10)));
}

/** Returns a function that maps a count to a logarithmic scale, on which the largest count is 1. */
function logScaleOf(counts: readonly number[]): (count: number) => number {
  const largest = counts.reduce((one, other) => Math.max(one, other), 1);
  return (count) => Math.log1p(count) / Math.log1p(largest);
}

/** A function, with the score that it would have if nothing tested it. */
interface Candidate {
  symbol: GraphSymbol;
  figures: Pick<Hotspot, 'dependents' | 'dependentFiles' | 'changes' | 'coverage'>;
  highest: number;
}

/** Scores candidates, and returns the best in order. Tests are sought only for those that could be among them. */
function rankBest(graph: Graph, candidates: readonly Candidate[], count: number) {
  const best: { symbol: GraphSymbol; hotspot: Hotspot }[] = [];
  for (const { symbol, figures, highest } of candidates.toSorted(
    (one, other) => other.highest - one.highest,
  )) {
    if (Math.round(highest) < (best[count - 1]?.hotspot.score ?? 0)) break;
    const found = isTested(graph, symbol);
    // A report that saw the function run is better evidence than the graph.
    const { distance = null, ...verdict } =
      figures.coverage === 1 && found.tested !== 'yes' ? { tested: 'yes' as const } : found;
    const known = { ...toSymbolInfo(symbol), ...figures, ...verdict, testDistance: distance };
    const hotspot = { ...known, score: Math.round(highest * untestedFactor(known)) };
    const isAfter = ({ hotspot: other }: (typeof best)[number]) =>
      (other.score - hotspot.score || other.dependents - hotspot.dependents || byLocation(hotspot, other)) >
      0;
    best.splice(best.findLastIndex(isAfter) + 1, 0, { symbol, hotspot });
    best.splice(count);
  }
  return best;
}

/** Ranks product functions by how much depends on them, how often they change and how little they are tested. */
export async function readRadar(
  graph: Graph,
  { skip = 0, limit = 200 }: Paging,
  context: SourcedContext,
): Promise<Radar & { nextSkip: number | null }> {
  const { repository, signal, source } = context;
  const [{ files, reports, notes }, changesOf, shallow] = await Promise.all([
    readCoverage(repository, new Set(graph.paths())),
    churnCounter(repository, signal),
    readShallowCommits(repository),
  ]);
  const measured = [...countUsage(graph)]
    .filter(([symbol]) => isCallable(symbol) && !isBodiless(symbol))
    .map(([symbol, usage]) => {
      const share = fractionCovered(files.get(symbol.path), symbol.startLine, symbol.endLine);
      const figures = {
        dependents: usage.users.size,
        dependentFiles: usage.files.size,
        changes: changesOf(symbol),
        coverage: share === null ? null : Math.round(share * 100) / 100,
      };
      return { symbol, figures };
    });
  const reach = logScaleOf(measured.map(({ figures }) => figures.dependents));
  const churn = logScaleOf(measured.map(({ figures }) => figures.changes));
  const candidates = measured.map((one) => ({
    ...one,
    highest: 100 * reach(one.figures.dependents) * (0.3 + 0.7 * churn(one.figures.changes)),
  }));
  const { best, ...page } = pageOfEach(
    { best: rankBest(graph, candidates, skip + limit + 1), cycles: importCycles(graph) },
    { skip, limit },
  );
  const untested = best.filter(({ hotspot }) => hotspot.tested === 'no').map(({ symbol }) => symbol);
  const doubts = await findReasonsToDoubt(context, { graph, source }, untested);
  const hotspots = best.map(({ symbol, hotspot }): Hotspot => {
    const why = doubts.get(symbol);
    return why ? { ...hotspot, tested: 'unknown', why } : hotspot;
  });
  const unread = partlyReadFiles(graph).flatMap(({ path }) => path || []);
  if (shallow.size > 0) notes.push(msg`This clone is shallow, so older changes are not counted.`);
  if (unread.length > 0) notes.push(msg`These files were not read whole: ${firstFew(unread, 3).join(', ')}`);
  return { hotspots, ...page, reports, notes };
}
