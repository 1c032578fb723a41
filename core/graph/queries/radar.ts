import type { Hotspot, Radar } from '../../schemas/graph';
import { churnCounter } from '../coverage/churn';
import { fractionCovered, readCoverage } from '../coverage/reports';
import type { Graph } from '../graph';
import type { QueryContext } from '../query';
import { importCycles } from './cycles';
import { byLocation, type Paging, pageOfEach, toSymbolInfo } from './results';
import { isBodiless, isCallable } from './symbols';
import { certainUses, countUsage, distancesFromTests } from './usage';

/**
 * Returns a factor from 1, for untested code, down to 0.15. Without a coverage report, a more distant test
 * counts for less.
 */
function untestedFactor({ coverage, testDistance }: Pick<Hotspot, 'coverage' | 'testDistance'>): number {
  return 1 - 0.85 * (coverage ?? (testDistance === null ? 0 : 0.9 / testDistance));
}

/** Returns a function that maps a count to a logarithmic scale, on which the largest count is 1. */
function logScaleOf(counts: readonly number[]): (count: number) => number {
  const largest = counts.reduce((one, other) => Math.max(one, other), 1);
  return (count) => Math.log1p(count) / Math.log1p(largest);
}

/** Ranks functions by how much depends on them, how often they change and how little they are tested. */
export async function readRadar(
  graph: Graph,
  { skip = 0, limit = 200 }: Paging,
  { repository, signal }: QueryContext,
): Promise<Radar & { nextSkip: number | null }> {
  const [{ files, reports }, changesOf] = await Promise.all([
    readCoverage(repository, new Set(graph.paths())),
    churnCounter(repository, signal),
  ]);
  const uses = certainUses(graph);
  const distances = distancesFromTests(graph, uses);
  const measured = [...countUsage(graph, uses)]
    .filter(([symbol]) => isCallable(symbol) && !isBodiless(symbol))
    .map(([symbol, usage]) => {
      const share = fractionCovered(files.get(symbol.path), symbol.startLine, symbol.endLine);
      return {
        ...toSymbolInfo(symbol),
        dependents: usage.users.size,
        dependentFiles: usage.files.size,
        changes: changesOf(symbol),
        coverage: share === null ? null : Math.round(share * 100) / 100,
        testDistance: distances.get(symbol) ?? null,
      };
    });
  const reach = logScaleOf(measured.map(({ dependents }) => dependents));
  const churn = logScaleOf(measured.map(({ changes }) => changes));
  const hotspots = measured
    .map((one) => ({
      ...one,
      score: Math.round(100 * reach(one.dependents) * (0.3 + 0.7 * churn(one.changes)) * untestedFactor(one)),
    }))
    .sort(
      (one, other) => other.score - one.score || other.dependents - one.dependents || byLocation(one, other),
    );
  return { ...pageOfEach({ hotspots, cycles: importCycles(graph) }, { skip, limit }), reports };
}
