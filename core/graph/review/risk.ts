import { fullName, type Risk } from '../../schemas/graph';
import type { Message } from '../../schemas/message';
import type { Confidence, GraphSymbol, UseSite } from '../graph';
import { byLocation, toCallSite, uniqueBy } from '../queries/results';

const maxSites = 20;

/** Returns a list with one risk that has these uses as its sites, or an empty list if there are no uses. */
export function riskAt(
  kind: Risk['kind'],
  severity: Risk['severity'],
  symbol: GraphSymbol,
  message: Message,
  uses: readonly (UseSite & { confidence: Confidence })[],
): Risk[] {
  const ordered = uses.toSorted(
    (one, other) => Number(one.kind === 'import') - Number(other.kind === 'import') || byLocation(one, other),
  );
  const sites = uniqueBy(ordered, ({ path, line }) => `${path}:${line}`).map((use) => toCallSite(use));
  const { path, line } = symbol;
  const risk = { kind, severity, symbol: fullName(symbol), message, path, line };
  return sites.length === 0 ? [] : [{ ...risk, sites: sites.slice(0, maxSites), siteCount: sites.length }];
}
