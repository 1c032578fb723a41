import type { Risk } from '../../schemas/graph';
import { english, type Message } from '../../schemas/message';
import type { Confidence, Graph, GraphSymbol, UnresolvedUse, Use, UseSite } from '../graph';
import { byLocation, toCallSite, uniqueBy } from '../queries/results';
import { rankOfRole, roleOfUse } from '../queries/roles';
import type { Compared } from '../review/compare';
import type { Origin } from '../review/origin';

/**
 * What the checks for faults work on. A fault counts only if no origin has it too. A commit has one origin, its
 * parent, and the result of a merge or a pick has two. The first is always that of `Compared`.
 */
export interface Inspection extends Compared {
  origins: readonly Origin[];
  /** The source files whose content differs from the first origin's. */
  changedPaths: readonly string[];
  /** The uses in those files whose names are on or near a changed line. */
  near: { uses: readonly Use[]; unresolved: readonly UnresolvedUse[] };
  /** Collects the files that a check had no time for, or could not parse again. */
  unchecked: Set<string>;
}

/** One place at which a compiler or the runtime would object. */
export interface Fault extends Pick<Risk, 'kind' | 'severity' | 'symbol'> {
  message: Message;
  site: UseSite & { confidence?: Confidence };
  /** The declaration that it is about. For `removed_in_use`, that is on the old side. */
  about?: Pick<GraphSymbol, 'path' | 'line'> | undefined;
}

const maxSites = 20;
export const severities: readonly Risk['severity'][] = ['high', 'medium', 'low'];

/** The site of a fault that is no use of a name, such as a declaration. */
export function siteAt(path: string, line: number, from?: GraphSymbol): Fault['site'] {
  return { kind: 'reference', name: from?.name ?? '', path, line, column: 1, from, arguments: undefined };
}

/** Joins the faults that have the same message into one risk, with the sites in product code first. */
export function toRisks(graph: Graph, faults: readonly Fault[]): Risk[] {
  const groups = Map.groupBy(faults, ({ message, about }) => `${about?.path} ${english(message)}`);
  return [...groups.values()].flatMap((group) => {
    const ordered = group.toSorted(
      ({ site: one }, { site: other }) =>
        rankOfRole(roleOfUse(graph, one)) - rankOfRole(roleOfUse(graph, other)) ||
        Number(one.kind === 'import') - Number(other.kind === 'import') ||
        byLocation(one, other),
    );
    const sites = uniqueBy(ordered, ({ site }) => `${site.path}:${site.line}`).map(({ site }) =>
      toCallSite({ confidence: 'certain', ...site }),
    );
    const [first] = ordered;
    if (!first) return [];
    const { kind, symbol, message, about: { path, line } = first.site } = first;
    const severity = severities.find((level) => group.some((fault) => fault.severity === level)) ?? 'low';
    return {
      kind,
      severity,
      symbol,
      message,
      path,
      line,
      sites: sites.slice(0, maxSites),
      siteCount: sites.length,
    };
  });
}
