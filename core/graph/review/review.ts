import type { Comparison } from '../../schemas/git';
import { type ChangeReview, fullName, type Risk, type UncoveredFile } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { isWithin } from '../../schemas/paths';
import { severities, toRisks } from '../faults/fault';
import { findFaults } from '../faults/inspect';
import type { SymbolChange } from '../identity/changes';
import { isReviewed } from '../identity/version';
import { addCitations, withCitations } from '../queries/cite';
import { findReasonsToDoubt } from '../queries/gaps';
import { type Paging, pageOfEach } from '../queries/results';
import { roleOfSymbol } from '../queries/roles';
import { isCallable } from '../queries/symbols';
import { isTested } from '../queries/tested';
import type { QueryContext } from '../query';
import { type Compared, compareSides } from './compare';
import { describeChange, mostImportantFirst, productCallersOf } from './describe';
import { newCycleRisks } from './new-cycles';
import { findNotChecked } from './not-checked';
import type { Side } from './side';

const limits = { untested: 3, untestedTried: 30, uncovered: 200, listed: 50 };
const widelyUsedFiles = 3;

interface ReviewInput extends Paging {
  comparison: Comparison;
  /** Limits the review to this file or folder. */
  path?: string;
  /** The number of callers, and of tests, that one page lists, divided among its symbols. */
  listed?: number;
  /** Leaves out the moves and renames of functions inside other functions. */
  omitsNested?: boolean;
}

/**
 * Finds widely used functions that changed and that no test reaches. A project with no tests gets no such
 * risk, since it would apply to everything.
 */
async function untestedRisks(changes: readonly SymbolChange[], after: Side): Promise<Risk[]> {
  const { graph } = after;
  if (graph.totals.testFiles === 0) return [];
  const found = changes
    .filter(
      ({ change, symbol, old, isEdited }) =>
        old &&
        change !== 'removed' &&
        isEdited &&
        isCallable(symbol) &&
        roleOfSymbol(graph, symbol) === 'product',
    )
    .slice(0, limits.untestedTried)
    .map((one) => ({ one, files: new Set(productCallersOf(graph, one).map(({ path }) => path)).size }))
    .filter(({ one, files }) => files >= widelyUsedFiles && isTested(graph, one.symbol).tested === 'no')
    .slice(0, limits.untested);
  const doubts = await findReasonsToDoubt(
    after.context,
    after,
    found.map(({ one }) => one.symbol),
  );
  return found
    .filter(({ one }) => !doubts.has(one.symbol))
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

/** Lists the files with changes that neither a symbol nor the following of a rename describes. */
function listUncovered({ files, changes, undescribed, following }: Compared): UncoveredFile[] {
  const described = new Set([
    ...following,
    ...changes.flatMap(({ symbol, old }) => [symbol.path, old?.path]),
  ]);
  return files
    .filter(({ path, reason }) => reason || !described.has(path) || undescribed.has(path))
    .map(({ path, status, reason = 'outside_symbols' }) => ({ path, status, reason }));
}

/**
 * Reviews a comparison: which symbols changed, what depends on them, and what may have broken. Callers and
 * tests come from the comparison's new side.
 */
export async function reviewChanges(context: QueryContext, { comparison, ...input }: ReviewInput) {
  return reviewCompared(context, await compareSides(context, comparison), input);
}

/** As `reviewChanges`, for a caller that has compared the sides already. */
export async function reviewCompared(
  context: QueryContext,
  compared: Compared,
  { path: within, listed = 6000, omitsNested, skip = 0, limit = 300 }: Omit<ReviewInput, 'comparison'>,
): Promise<ChangeReview & { totalSymbols: number; totalRisks: number; nextSkip: number | null }> {
  const { before, after, origin } = compared;
  const isAsked = (...paths: (string | undefined)[]) => paths.some((path) => path && isWithin(path, within));
  const found = compared.changes.filter(
    ({ symbol, old }) =>
      isAsked(symbol.path, old?.path) && (!omitsNested || isReviewed(symbol) || (old && isReviewed(old))),
  );
  const { faults, unchecked } = await findFaults(compared);
  const broken = toRisks(
    after.graph,
    faults.filter(({ site, about }) => isAsked(site.path, about?.path)),
  );
  const changes = mostImportantFirst(compared, found, broken);
  const risks = [
    ...broken,
    ...(await untestedRisks(changes, after)),
    ...newCycleRisks(
      compared,
      compared.identity.after.paths.filter((path) => isAsked(path)),
    ),
  ].sort((one, other) => severities.indexOf(one.severity) - severities.indexOf(other.severity));
  const uncovered = listUncovered(compared).filter(({ path }) => isAsked(path, origin.pathOf(path)));

  const page = pageOfEach({ changes, risks }, { skip, limit });
  const { notChecked, unreadCounts } = await findNotChecked(
    compared,
    skip === 0 ? changes : page.changes,
    unchecked,
  );
  const share = Math.min(limits.listed, Math.ceil(listed / page.changes.length));
  const symbols = page.changes.map((one) =>
    describeChange(compared, one, share, one.old && unreadCounts.get(one.old.name)),
  );
  const untested = page.changes.filter(
    ({ change }, index) => change !== 'removed' && symbols[index]?.tested === 'no',
  );
  const doubts = await findReasonsToDoubt(
    context,
    after,
    untested.map(({ symbol }) => symbol),
  );
  for (const [index, { symbol }] of page.changes.entries()) {
    const whyUnknown = doubts.get(symbol);
    if (whyUnknown) Object.assign(symbols[index] ?? {}, { tested: 'unknown', whyUnknown });
  }
  await addCitations(context, before, [
    ...symbols.flatMap((symbol) => (symbol.change === 'removed' ? symbol : (symbol.before ?? []))),
    ...page.risks.filter(({ kind }) => kind === 'removed_in_use'),
  ]);
  return withCitations(context, after, {
    symbols,
    risks: page.risks,
    uncovered: skip === 0 ? uncovered.slice(0, limits.uncovered) : [],
    ...(skip === 0 &&
      uncovered.length > limits.uncovered && { moreUncovered: uncovered.length - limits.uncovered }),
    notChecked,
    totalSymbols: changes.length,
    totalRisks: risks.length,
    nextSkip: page.nextSkip,
  });
}
