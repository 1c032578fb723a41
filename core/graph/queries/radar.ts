import { readShallowCommits } from '../../git/commands/shallow';
import type { Hotspot, Radar } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { describePartlyRead } from '../../schemas/not-checked';
import { type Churn, maxCommits, readChurn } from '../coverage/churn';
import { fractionCovered, readCoverage, reportBases } from '../coverage/reports';
import type { Graph, GraphSymbol } from '../graph';
import { shippedAmong } from '../overview/product-files';
import { scratchGraphs } from '../survey/scratch-graph';
import { prepareSurvey, type Survey, surveyOf } from '../survey/survey';
import type { SourcedContext } from './cite';
import { type Dependency, importCycles } from './cycles';
import { findReasonsToDoubt } from './gaps';
import { type Paging, pageOfEach, toSymbolInfo } from './results';
import { isTested } from './tested';
import { partlyReadFiles } from './unread';

type Figures = Pick<Hotspot, 'dependents' | 'dependentFiles' | 'changes' | 'lines' | 'coverage'>;

/** A function, with the score that it would have if the graph found no test for it. */
interface Candidate extends Figures {
  path: string;
  key: string;
  highest: number;
}

/**
 * Returns a factor from 1, for code that no test reaches, down to 0.85. A test that reaches a function need not run
 * much of it, so this counts for less than a coverage report does.
 */
function untestedFactor({
  coverage,
  testDistance,
  tested,
}: Pick<Hotspot, 'coverage' | 'testDistance' | 'tested'>) {
  return coverage !== null || tested === 'no' ? 1 : 1 - 0.15 / Math.sqrt(testDistance ?? 10);
}

/** Returns a function that maps a figure to a logarithmic scale, from `floor` for zero to 1 for the largest. */
function scaleOf(all: readonly Figures[], name: 'changes' | 'lines' | 'dependents', floor: number) {
  const largest = Math.log1p(all.reduce((most, figures) => Math.max(most, figures[name]), 1));
  return (figures: Figures) => floor + ((1 - floor) * Math.log1p(figures[name])) / largest;
}

/** Gives each candidate its highest score and sorts by that, in place, since there is one for most functions. */
function sortByHighest(measured: Candidate[]): Candidate[] {
  const factors = [
    scaleOf(measured, 'changes', 0.1),
    scaleOf(measured, 'lines', 0.3),
    scaleOf(measured, 'dependents', 0.6),
    ({ coverage }: Figures) => 1 - 0.6 * (coverage ?? 0),
  ];
  for (const one of measured) one.highest = factors.reduce((score, factor) => score * factor(one), 100);
  return measured.sort((one, other) => other.highest - one.highest);
}

/** Scores candidates, and returns the best in order. Tests are sought only for those that could be among them. */
async function rankBest(nextGraph: () => Promise<Graph>, candidates: readonly Candidate[], count: number) {
  const best: { id: string; score: number; hotspot: Hotspot }[] = [];
  for (const { path, key, highest, ...figures } of candidates) {
    if (best.length === count && highest <= (best.at(-1)?.score ?? 0)) break;
    const graph = await nextGraph();
    const id = `${path}#${key}`;
    const symbol = graph.symbol(id);
    if (!symbol) continue;
    const found = isTested(graph, symbol);
    // A report that saw the function run is better evidence than the graph.
    const { distance = null, ...verdict } =
      figures.coverage === 1 && found.tested !== 'yes' ? { tested: 'yes' as const } : found;
    const known = { ...toSymbolInfo(symbol), ...figures, ...verdict, testDistance: distance };
    const score = highest * untestedFactor(known);
    const place = best.findLastIndex((other) => other.score >= score) + 1;
    best.splice(place, 0, { id, score, hotspot: { ...known, score: Math.round(score) } });
    best.splice(count);
  }
  return best;
}

/** Measures every function, and returns those that could be among the best `count`. */
function findCandidates(
  survey: Survey,
  count: number,
  changesOf: Churn['changesOf'],
  coverageOf: (path: string, startLine: number, endLine: number) => number | null,
) {
  const measured: Candidate[] = [];
  const imports = new Map<string, Dependency[]>();
  const product = new Set<string>();
  for (const { path, role, symbols, loads } of survey.files()) {
    if (loads.length > 0)
      imports.set(
        path,
        loads.map(([line, target]) => ({ path, line, target })),
      );
    if (role !== 'product') continue;
    product.add(path);
    for (const symbol of symbols.filter(({ runs }) => runs)) {
      const { key, startLine, endLine } = symbol;
      const { users: dependents, files: dependentFiles } = survey.usageOf(path, symbol);
      const changes = changesOf({ path, startLine, endLine });
      // A library's interface and a framework's handlers have no caller here, and count once they keep changing.
      if (dependents === 0 && changes < 2) continue;
      const share = coverageOf(path, startLine, endLine);
      const coverage = share === null ? null : Math.round(share * 100) / 100;
      const lines = endLine - startLine + 1;
      measured.push({ path, key, dependents, dependentFiles, changes, lines, coverage, highest: 0 });
    }
  }
  const isShipped = shippedAmong([...product]);
  const candidates = sortByHighest(measured.filter(({ path }) => isShipped(path)));
  // No candidate loses more than this share for having a test, so those further down can never be among the best.
  const least =
    (candidates[count - 1]?.highest ?? 0) *
    untestedFactor({ coverage: null, tested: 'yes', testDistance: 1 });
  return { candidates: candidates.filter(({ highest }) => highest >= least), imports, product };
}

/** Returns the candidates for the best `count`, and as many import cycles. */
async function measureAll(graph: Graph, count: number, days: number | undefined, context: SourcedContext) {
  const { repository, signal } = context;
  const paths = new Set(graph.paths());
  const [{ files, reports, notes }, { period, isCut, changesOf }] = await Promise.all([
    readCoverage(repository, paths),
    readChurn(repository, days, signal),
    prepareSurvey(graph, {}, context),
  ]);
  // Nothing holds the survey after this call, so its memory is free before the cycles need theirs.
  const { candidates, imports, product } = findCandidates(
    await surveyOf(graph, context),
    count,
    changesOf,
    (path, start, end) => fractionCovered(files.get(path), start, end),
  );
  return {
    candidates,
    cycles: importCycles(imports, (path) => product.has(path), count),
    ...{ period, isCut, reports, notes, bases: reportBases(paths) },
  };
}

/**
 * Ranks product functions by how often they changed in a period, how long they are, how much depends on them and how
 * little they are tested. `bases` are the folders in which coverage reports were looked for.
 */
export async function readRadar(
  graph: Graph,
  { skip = 0, limit = 200, days }: Paging & { days?: number | undefined },
  context: SourcedContext,
): Promise<Radar & { nextSkip: number | null; bases: string[] }> {
  const { repository, signal, source } = context;
  const count = skip + limit + 1;
  const [{ candidates, cycles, period, isCut, reports, notes, bases }, shallow] = await Promise.all([
    measureAll(graph, count, days, context),
    readShallowCommits(repository),
  ]);
  // The searches for tests share most of their work, so they use copies of the graph, which are dropped afterwards.
  const nextGraph = scratchGraphs(graph, signal);
  const { best, ...page } = pageOfEach(
    {
      best: await rankBest(nextGraph, candidates, count),
      cycles,
    },
    { skip, limit },
  );

  const copy = await nextGraph();
  const untested = best.flatMap(
    ({ id, hotspot }): GraphSymbol | [] => (hotspot.tested === 'no' && copy.symbol(id)) || [],
  );
  const reasons = await findReasonsToDoubt(context, { graph: copy, source }, untested);
  const doubts = new Map(Array.from(reasons, ([{ id }, why]) => [id, why]));
  const hotspots = best.map(({ id, hotspot }): Hotspot => {
    const why = doubts.get(id);
    return why ? { ...hotspot, tested: 'unknown', why } : hotspot;
  });

  if (shallow.size > 0) notes.push(msg`This clone is shallow, so older changes are not counted.`);
  if (isCut) {
    notes.push(
      period?.commits === maxCommits
        ? msg`The period was shortened to its last ${maxCommits} commits.`
        : msg`This clone lacks the content of older commits, so their changes are not counted.`,
    );
  }
  notes.push(...describePartlyRead(partlyReadFiles(copy)));
  return { hotspots, ...page, period, reports, notes, bases };
}
