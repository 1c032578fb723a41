import type { Hotspot, Radar } from '../../schemas/graph';
import { churnCounter } from '../coverage/churn';
import { readCoverage, shareCovered } from '../coverage/reports';
import type { Graph } from '../graph';
import type { QueryContext } from '../query';
import { importCycles } from './cycles';
import { byPlace, type Page, pageOfEach, toFound } from './results';
import { isCallable, isOnlyDeclared } from './symbols';
import { certainUses, countUsage, distancesFromTests } from './usage';

/** From 1 for code that nothing tests, down to 0.15. The further off a test is, the less it proves. */
function exposure({ coverage, testDistance }: Pick<Hotspot, 'coverage' | 'testDistance'>): number {
  return 1 - 0.85 * (coverage ?? (testDistance === null ? 0 : 0.9 / testDistance));
}

/** From 0 to 1 against the largest, on a scale on which each doubling counts the same. */
function scaleOf(counts: readonly number[]): (count: number) => number {
  const largest = counts.reduce((one, other) => Math.max(one, other), 1);
  return (count) => Math.log1p(count) / Math.log1p(largest);
}

/** Functions by how much depends on them, how often they change and how little they are tested. */
export async function readRadar(
  graph: Graph,
  { skip = 0, limit = 200 }: Page,
  { repository, signal }: QueryContext,
): Promise<Radar & { nextSkip: number | null }> {
  const [{ files, reports }, changesOf] = await Promise.all([
    readCoverage(repository, new Set(graph.paths())),
    churnCounter(repository, signal),
  ]);
  const uses = certainUses(graph);
  const distances = distancesFromTests(graph, uses);
  const measured = [...countUsage(graph, uses)]
    .filter(([symbol]) => isCallable(symbol) && !isOnlyDeclared(symbol))
    .map(([symbol, usage]) => {
      const share = shareCovered(files.get(symbol.path), symbol.startLine, symbol.endLine);
      return {
        ...toFound(symbol),
        dependents: usage.users.size,
        dependentFiles: usage.files.size,
        changes: changesOf(symbol),
        coverage: share === null ? null : Math.round(share * 100) / 100,
        testDistance: distances.get(symbol) ?? null,
      };
    });
  const reach = scaleOf(measured.map(({ dependents }) => dependents));
  const churn = scaleOf(measured.map(({ changes }) => changes));
  const hotspots = measured
    .map((one) => ({
      ...one,
      score: Math.round(100 * reach(one.dependents) * (0.3 + 0.7 * churn(one.changes)) * exposure(one)),
    }))
    .sort(
      (one, other) => other.score - one.score || other.dependents - one.dependents || byPlace(one, other),
    );
  return { ...pageOfEach({ hotspots, cycles: importCycles(graph) }, { skip, limit }), reports };
}
