import { fullName, type Risk } from '../../schemas/graph';
import type { Message } from '../../schemas/message';
import type { Confidence, GraphSymbol, UsePlace } from '../graph';
import { byPlace, toSite, uniqueBy } from '../queries/results';

const mostSites = 20;

/** A risk that shows itself at some uses, or none if there are none. */
export function riskAt(
  kind: Risk['kind'],
  severity: Risk['severity'],
  symbol: GraphSymbol,
  message: Message,
  uses: readonly (UsePlace & { confidence: Confidence })[],
): Risk[] {
  const ordered = uses.toSorted(
    (one, other) => Number(one.kind === 'import') - Number(other.kind === 'import') || byPlace(one, other),
  );
  const sites = uniqueBy(ordered, ({ path, line }) => `${path}:${line}`).map((use) => toSite(use));
  const { path, line } = symbol;
  const risk = { kind, severity, symbol: fullName(symbol), message, path, line };
  return sites.length === 0 ? [] : [{ ...risk, sites: sites.slice(0, mostSites), siteCount: sites.length }];
}
