import type { Comparison } from '../../schemas/git';
import {
  type ChangedSymbol,
  type ChangeReview,
  fullName,
  type Risk,
  type UncoveredFile,
} from '../../schemas/graph';
import { english, msg } from '../../schemas/message';
import { isWithin } from '../../schemas/paths';
import type { Graph } from '../graph';
import { byConfidence } from '../queries/calls';
import { addCitations, readFileLines, withCitations } from '../queries/cite';
import { testsAmong, walkDependents } from '../queries/dependents';
import { byLocation, type Paging, pageOfEach, toCallSite, toSymbolInfo, uniqueBy } from '../queries/results';
import { isCallable, isInTest, outsideUsesOf } from '../queries/symbols';
import type { QueryContext } from '../query';
import { danglingUseRisks, removedExportRisks } from './dangling-uses';
import { findChanges, reviewedSymbolsIn, type SymbolChange } from './match';
import { newCycleRisks } from './new-cycles';
import { callsToCheck, outdatedCallRisks, redirectedCallRisks } from './outdated-calls';
import { loadReviewSides } from './sides';
import { isUpdated, ownCode, type ReviewSide, type ReviewSides } from './text';

const limits = { testDepth: 5, walked: 300, untested: 3, untestedTried: 30, uncovered: 200, listed: 50 };
const widelyUsedFiles = 3;
const severities: Risk['severity'][] = ['high', 'medium', 'low'];
const changeOrder: SymbolChange['change'][] = ['signature', 'renamed', 'body', 'added', 'removed', 'moved'];

interface ReviewInput extends Paging {
  comparison: Comparison;
  /** Limits the review to this file or folder. */
  path?: string;
  /** The number of callers, and of tests, that one page lists, divided among its symbols. */
  listed?: number;
}

/** Returns the uses of a changed symbol. A possible use is included only if no other symbol has that name. */
function callersOf(graph: Graph, { change, symbol }: SymbolChange) {
  if (change === 'removed') return [];
  const isAlone = graph.symbolsNamed(symbol.name).length === 1;
  const uses = outsideUsesOf(graph, symbol).filter(({ confidence }) => confidence === 'certain' || isAlone);
  return uniqueBy(uses.sort(byConfidence), ({ path, line }) => `${path}:${line}`);
}

function testsOf(graph: Graph, { change, symbol }: SymbolChange) {
  if (change === 'removed' || symbol.test) return [];
  const tests = testsAmong(graph, walkDependents(graph, [symbol], limits.testDepth, limits.walked));
  return tests.filter(({ confidence, distance }) => confidence === 'certain' || distance === 1);
}

/**
 * Sorts changes: those with a risk first, product code before tests, functions and types before fields, then
 * by the kind of change and the number of callers.
 */
function mostImportantFirst(changes: SymbolChange[], graph: Graph, risks: readonly Risk[]): SymbolChange[] {
  const atRisk = new Set(risks.map(({ symbol }) => symbol));
  return changes
    .map((one) => {
      const { change, symbol, old = symbol } = one;
      const isValue = !isCallable(symbol) && (symbol.kind === 'field' || symbol.kind === 'variable');
      const rank =
        [!atRisk.has(fullName(old)), symbol.test, isValue].map(Number).join('') + changeOrder.indexOf(change);
      const weight =
        change === 'added' || change === 'moved'
          ? symbol.endLine - symbol.startLine
          : callersOf(graph, one).length;
      return { one, rank, weight };
    })
    .sort(
      (a, b) => a.rank.localeCompare(b.rank) || b.weight - a.weight || byLocation(a.one.symbol, b.one.symbol),
    )
    .map(({ one }) => one);
}

async function brokenUseRisks(
  context: QueryContext,
  changes: readonly SymbolChange[],
  sides: ReviewSides,
  oldPaths: readonly string[],
): Promise<Risk[]> {
  const { after } = sides;
  const calls = callsToCheck(after.graph, changes);
  const callerPaths = [...calls.values()].flat().map(({ path }) => path);
  for (const [path, lines] of await readFileLines(context, after, callerPaths)) after.lines.set(path, lines);
  const isDisplaced = ({ change, old, symbol }: SymbolChange) =>
    change === 'removed' ||
    change === 'renamed' ||
    (old && (old.id !== symbol.id || old.exported !== symbol.exported));
  const displaced = changes.filter(isDisplaced);
  const risks = [
    ...displaced.flatMap((one) => danglingUseRisks(one, sides)),
    ...removedExportRisks(sides, oldPaths, new Set(displaced.map(({ old }) => old))),
    ...Array.from(calls, ([one, own]) => outdatedCallRisks(one, own, sides)).flat(),
    ...redirectedCallRisks(changes, after.graph),
  ];
  return uniqueBy(risks, ({ message, path, line }) => `${path}:${line} ${english(message)}`);
}

/**
 * Finds widely used functions that changed and that no test reaches. A project with no tests gets no such
 * risk, since it would apply to everything.
 */
function untestedRisks(changes: readonly SymbolChange[], graph: Graph): Risk[] {
  if (graph.totals.testFiles === 0) return [];
  return changes
    .filter(
      ({ change, symbol }) =>
        (change === 'body' || change === 'signature') && isCallable(symbol) && !symbol.test,
    )
    .slice(0, limits.untestedTried)
    .map((one) => ({ one, files: new Set(callersOf(graph, one).map(({ path }) => path)).size }))
    .filter(({ one, files }) => files >= widelyUsedFiles && testsOf(graph, one).length === 0)
    .slice(0, limits.untested)
    .map(({ one: { symbol }, files }) => ({
      kind: 'untested',
      severity: 'low',
      symbol: fullName(symbol),
      message: msg`${fullName(symbol)} is used in ${files} files, and no test was found that reaches it.`,
      path: symbol.path,
      line: symbol.line,
      sites: [],
      siteCount: 0,
    }));
}

function describe(one: SymbolChange, sides: ReviewSides, listed: number): ChangedSymbol {
  const { change, symbol, old } = one;
  const { graph } = sides.after;
  const callers = callersOf(graph, one).sort(
    (a, b) => Number(isInTest(graph, a)) - Number(isInTest(graph, b)),
  );
  const tests = testsOf(graph, one);
  const signatureOf = ({ signature }: { signature: string }) => (change === 'signature' ? { signature } : {});
  const hasPast = old && change !== 'removed' && change !== 'body';
  return {
    ...toSymbolInfo(symbol),
    change,
    startLine: symbol.startLine,
    endLine: symbol.endLine,
    ...(symbol.test ? { isTest: true } : {}),
    ...signatureOf(symbol),
    ...(hasPast ? { before: { name: old.name, path: old.path, line: old.line, ...signatureOf(old) } } : {}),
    callers: callers.slice(0, listed).map((use) => ({ ...toCallSite(use), updated: isUpdated(sides, use) })),
    callerCount: callers.length,
    tests: tests.slice(0, listed),
    testCount: tests.length,
  };
}

/** Returns a file's top-level statements, without its imports. */
function topLevelCode(side: ReviewSide, path: string): string {
  if (!side.graph.file(path)) return '';
  const imports = [
    ...side.graph.importsIn(path),
    ...side.graph.usesIn(path).filter(({ kind }) => kind === 'import'),
  ];
  const spans = [
    ...reviewedSymbolsIn(side.graph, path),
    ...imports.map(({ line }) => ({ startLine: line, endLine: line })),
  ];
  return ownCode(side, { path }, spans).replaceAll('import{', '');
}

/**
 * Reviews a comparison: which symbols changed, what depends on them, and what may have broken. Callers and
 * tests come from the comparison's new side.
 */
export async function reviewChanges(
  context: QueryContext,
  { comparison, path: within, listed = 6000, skip = 0, limit = 300 }: ReviewInput,
): Promise<ChangeReview & { totalSymbols: number; totalRisks: number; nextSkip: number | null }> {
  const { sides, files } = await loadReviewSides(context, comparison);
  const { before, after } = sides;
  const compared = files.filter(({ reason }) => !reason);
  const oldPaths = compared.map(({ oldPath }) => oldPath).filter((path) => before.graph.file(path));
  const newPaths = compared.map(({ path }) => path).filter((path) => after.graph.file(path));
  const isAsked = (...paths: (string | undefined)[]) => paths.some((path) => path && isWithin(path, within));
  const found = findChanges(sides, oldPaths, newPaths).filter(({ symbol, old }) =>
    isAsked(symbol.path, old?.path),
  );

  const broken = await brokenUseRisks(
    context,
    found,
    sides,
    oldPaths.filter((path) => isAsked(path)),
  );
  const changes = mostImportantFirst(found, after.graph, broken);
  const risks = [
    ...broken,
    ...untestedRisks(changes, after.graph),
    ...newCycleRisks(
      sides,
      newPaths.filter((path) => isAsked(path)),
    ),
  ].sort((one, other) => severities.indexOf(one.severity) - severities.indexOf(other.severity));
  const described = new Set(changes.flatMap(({ symbol, old }) => [symbol.path, old?.path]));
  const uncovered = files
    .filter(({ path, oldPath }) => isAsked(path, oldPath))
    .filter(
      ({ path, oldPath, reason }) =>
        reason || !described.has(path) || topLevelCode(before, oldPath) !== topLevelCode(after, path),
    )
    .map(({ path, status, reason = 'outside_symbols' }): UncoveredFile => ({ path, status, reason }));

  const page = pageOfEach({ changes, risks }, { skip, limit });
  const share = Math.min(limits.listed, Math.ceil(listed / page.changes.length));
  const symbols = page.changes.map((one) => describe(one, sides, share));
  await addCitations(context, before, [
    ...symbols.flatMap((symbol) => (symbol.change === 'removed' ? symbol : (symbol.before ?? []))),
    ...page.risks.filter(({ kind }) => kind === 'removed_in_use'),
  ]);
  return withCitations(context, after, {
    symbols,
    risks: page.risks,
    uncovered: skip === 0 ? uncovered.slice(0, limits.uncovered) : [],
    totalSymbols: changes.length,
    totalRisks: risks.length,
    nextSkip: page.nextSkip,
  });
}
