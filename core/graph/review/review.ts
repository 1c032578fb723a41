import type { Comparison } from '../../schemas/git';
import {
  type ChangedSymbol,
  fullName,
  type Review,
  type Risk,
  type UncoveredFile,
} from '../../schemas/graph';
import { english, msg } from '../../schemas/message';
import { isWithin } from '../../schemas/paths';
import type { Graph } from '../graph';
import { bySureness } from '../queries/calls';
import { cited, citePlaces, readLines } from '../queries/cite';
import { testsAmong, walkDependents } from '../queries/dependents';
import { byPlace, type Page, pageOfEach, toFound, toSite, uniqueBy } from '../queries/results';
import { isCallable, isInTest, usersOf } from '../queries/symbols';
import type { QueryContext } from '../query';
import { cutOff, stillInUse } from './dangling-uses';
import { type Change, findChanges, reviewedIn } from './match';
import { newCycles } from './new-cycles';
import { callersLeftBehind, callsTakenOver, callsToCheck } from './outdated-calls';
import { openSides } from './sides';
import { isUpdated, ownCode, type ReviewSide, type Sides } from './text';

const most = { testDepth: 5, walked: 300, untested: 3, untestedTried: 30, uncovered: 200, listed: 50 };
const widelyUsedFiles = 3;
const severities: Risk['severity'][] = ['high', 'medium', 'low'];
const changeOrder: Change['change'][] = ['signature', 'renamed', 'body', 'added', 'removed', 'moved'];

interface ReviewInput extends Page {
  comparison: Comparison;
  /** Only this file or folder. */
  path?: string;
  /** How many callers, and how many tests, a page lists. Its symbols share them. */
  listed?: number;
}

/** A possible use is worth a reviewer's time only if nothing else has that name. */
function callersOf(graph: Graph, { change, symbol }: Change) {
  if (change === 'removed') return [];
  const isAlone = graph.symbolsNamed(symbol.name).length === 1;
  const uses = usersOf(graph, symbol).filter(({ confidence }) => confidence === 'certain' || isAlone);
  return uniqueBy(uses.sort(bySureness), ({ path, line }) => `${path}:${line}`);
}

function testsOf(graph: Graph, { change, symbol }: Change) {
  if (change === 'removed' || symbol.test) return [];
  const tests = testsAmong(graph, walkDependents(graph, [symbol], most.testDepth, most.walked));
  return tests.filter(({ confidence, distance }) => confidence === 'certain' || distance === 1);
}

/** Code before tests, functions and types before fields, then by the kind of change and by use. */
function mostImportantFirst(changes: Change[], graph: Graph, risks: readonly Risk[]): Change[] {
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
      (a, b) => a.rank.localeCompare(b.rank) || b.weight - a.weight || byPlace(a.one.symbol, b.one.symbol),
    )
    .map(({ one }) => one);
}

async function brokenUses(
  context: QueryContext,
  changes: readonly Change[],
  sides: Sides,
  oldPaths: readonly string[],
): Promise<Risk[]> {
  const { after } = sides;
  const calls = callsToCheck(after.graph, changes);
  const callerPaths = [...calls.values()].flat().map(({ path }) => path);
  for (const [path, lines] of await readLines(context, after, callerPaths)) after.lines.set(path, lines);
  const isDisplaced = ({ change, old, symbol }: Change) =>
    change === 'removed' ||
    change === 'renamed' ||
    (old && (old.id !== symbol.id || old.exported !== symbol.exported));
  const displaced = changes.filter(isDisplaced);
  const risks = [
    ...displaced.flatMap((one) => stillInUse(one, sides)),
    ...cutOff(sides, oldPaths, new Set(displaced.map(({ old }) => old))),
    ...Array.from(calls, ([one, own]) => callersLeftBehind(one, own, sides)).flat(),
    ...callsTakenOver(changes, after.graph),
  ];
  return uniqueBy(risks, ({ message, path, line }) => `${path}:${line} ${english(message)}`);
}

/** In a project with no tests at all, it would be said of everything. */
function untested(changes: readonly Change[], graph: Graph): Risk[] {
  if (graph.totals.testFiles === 0) return [];
  return changes
    .filter(
      ({ change, symbol }) =>
        (change === 'body' || change === 'signature') && isCallable(symbol) && !symbol.test,
    )
    .slice(0, most.untestedTried)
    .map((one) => ({ one, files: new Set(callersOf(graph, one).map(({ path }) => path)).size }))
    .filter(({ one, files }) => files >= widelyUsedFiles && testsOf(graph, one).length === 0)
    .slice(0, most.untested)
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

function describe(one: Change, sides: Sides, listed: number): ChangedSymbol {
  const { change, symbol, old } = one;
  const { graph } = sides.after;
  const callers = callersOf(graph, one).sort(
    (a, b) => Number(isInTest(graph, a)) - Number(isInTest(graph, b)),
  );
  const tests = testsOf(graph, one);
  const signatureOf = ({ signature }: { signature: string }) => (change === 'signature' ? { signature } : {});
  const hasPast = old && change !== 'removed' && change !== 'body';
  return {
    ...toFound(symbol),
    change,
    startLine: symbol.startLine,
    endLine: symbol.endLine,
    ...(symbol.test ? { isTest: true } : {}),
    ...signatureOf(symbol),
    ...(hasPast ? { before: { name: old.name, path: old.path, line: old.line, ...signatureOf(old) } } : {}),
    callers: callers.slice(0, listed).map((use) => ({ ...toSite(use), updated: isUpdated(sides, use) })),
    callerCount: callers.length,
    tests: tests.slice(0, listed),
    testCount: tests.length,
  };
}

/** The statements at the top of a file, other than its imports. */
function looseCode(side: ReviewSide, path: string): string {
  if (!side.graph.file(path)) return '';
  const imports = [
    ...side.graph.importsIn(path),
    ...side.graph.usesIn(path).filter(({ kind }) => kind === 'import'),
  ];
  const spans = [
    ...reviewedIn(side.graph, path),
    ...imports.map(({ line }) => ({ startLine: line, endLine: line })),
  ];
  return ownCode(side, { path }, spans).replaceAll('import{', '');
}

/** What a change did to the symbols, who depends on them, and what it may have broken: all as of that change. */
export async function reviewChanges(
  context: QueryContext,
  { comparison, path: within, listed = 6000, skip = 0, limit = 300 }: ReviewInput,
): Promise<Review & { totalSymbols: number; totalRisks: number; nextSkip: number | null }> {
  const { sides, files } = await openSides(context, comparison);
  const { before, after } = sides;
  const compared = files.filter(({ reason }) => !reason);
  const oldPaths = compared.map(({ oldPath }) => oldPath).filter((path) => before.graph.file(path));
  const newPaths = compared.map(({ path }) => path).filter((path) => after.graph.file(path));
  const isAsked = (...paths: (string | undefined)[]) => paths.some((path) => path && isWithin(path, within));
  const found = findChanges(sides, oldPaths, newPaths).filter(({ symbol, old }) =>
    isAsked(symbol.path, old?.path),
  );

  const broken = await brokenUses(
    context,
    found,
    sides,
    oldPaths.filter((path) => isAsked(path)),
  );
  const changes = mostImportantFirst(found, after.graph, broken);
  const risks = [
    ...broken,
    ...untested(changes, after.graph),
    ...newCycles(
      sides,
      newPaths.filter((path) => isAsked(path)),
    ),
  ].sort((one, other) => severities.indexOf(one.severity) - severities.indexOf(other.severity));
  const described = new Set(changes.flatMap(({ symbol, old }) => [symbol.path, old?.path]));
  const uncovered = files
    .filter(({ path, oldPath }) => isAsked(path, oldPath))
    .filter(
      ({ path, oldPath, reason }) =>
        reason || !described.has(path) || looseCode(before, oldPath) !== looseCode(after, path),
    )
    .map(({ path, status, reason = 'outside_symbols' }): UncoveredFile => ({ path, status, reason }));

  const page = pageOfEach({ changes, risks }, { skip, limit });
  const share = Math.min(most.listed, Math.ceil(listed / page.changes.length));
  const symbols = page.changes.map((one) => describe(one, sides, share));
  await citePlaces(context, before, [
    ...symbols.flatMap((symbol) => (symbol.change === 'removed' ? symbol : (symbol.before ?? []))),
    ...page.risks.filter(({ kind }) => kind === 'removed_in_use'),
  ]);
  return cited(context, after, {
    symbols,
    risks: page.risks,
    uncovered: skip === 0 ? uncovered.slice(0, most.uncovered) : [],
    totalSymbols: changes.length,
    totalRisks: risks.length,
    nextSkip: page.nextSkip,
  });
}
