import type { CallSite, Route, SymbolInfo } from '../../schemas/graph';
import type { Confidence, GraphRoute, UseSite } from '../graph';

/** Which page of a result's lists to return. */
export interface Paging {
  skip?: number;
  limit?: number;
}

/** Takes the same page from several lists. `nextSkip` is set while any of them has more items. */
export function pageOfEach<Lists extends Record<string, unknown[]>>(
  lists: Lists,
  { skip = 0, limit = Infinity }: Paging,
): Lists & { nextSkip: number | null } {
  const end = skip + limit;
  const pages = Object.entries(lists).map(([name, items]) => [name, items.slice(skip, end)]);
  const goesOn = Object.values(lists).some(({ length }) => length > end);
  return { ...Object.fromEntries(pages), nextSkip: goesOn ? end : null };
}

export function byLocation(
  one: { path: string; line: number },
  other: { path: string; line: number },
): number {
  return one.path === other.path ? one.line - other.line : one.path < other.path ? -1 : 1;
}

/** Keeps the first item for each key, in order. */
export function uniqueBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  const seen = new Set();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

export function toSymbolInfo({ name, container, kind, path, line }: SymbolInfo): SymbolInfo {
  return { name, ...(container ? { container } : {}), kind, path, line };
}

/**
 * Converts a use to a result row that is named after its caller or its callee. Top-level code is named by its
 * file's path.
 */
export function toCallSite(use: UseSite & { confidence?: Confidence }, end = use.from): CallSite {
  const { path, line, kind, confidence = 'possible' } = use;
  return {
    symbol: end?.name ?? path,
    ...(end?.container ? { container: end.container } : {}),
    path,
    line,
    confidence,
    ...(kind === 'call' ? {} : { kind }),
  };
}

export function toRoute({ method, path, framework, file, line, handler }: GraphRoute): Route {
  return {
    method,
    route: path,
    framework,
    path: file,
    line,
    handler: handler ? toSymbolInfo(handler) : null,
  };
}
