import type { FoundSymbol, Route, Site } from '../../schemas/graph';
import type { Confidence, Route as GraphRoute, GraphSymbol, UsePlace } from '../graph';

export interface Page {
  skip?: number;
  limit?: number;
}

/** The same page of several lists. There is a next page while any of them goes on. */
export function pageOfEach<Lists extends Record<string, unknown[]>>(
  lists: Lists,
  { skip = 0, limit = Infinity }: Page,
): Lists & { nextSkip: number | null } {
  const end = skip + limit;
  const pages = Object.entries(lists).map(([name, items]) => [name, items.slice(skip, end)]);
  const goesOn = Object.values(lists).some(({ length }) => length > end);
  return { ...Object.fromEntries(pages), nextSkip: goesOn ? end : null };
}

export function byPlace(one: { path: string; line: number }, other: { path: string; line: number }): number {
  return one.path === other.path ? one.line - other.line : one.path < other.path ? -1 : 1;
}

/** The first of each key, in order. */
export function uniqueBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  const seen = new Set();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

export function toFound({ name, container, kind, path, line }: GraphSymbol): FoundSymbol {
  return { name, ...(container ? { container } : {}), kind, path, line };
}

/** A use, under the name of one of its ends. Code at the top of a file goes by the file's path. */
export function toSite(use: UsePlace & { confidence?: Confidence }, end = use.from): Site {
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
  return { method, route: path, framework, path: file, line, handler: handler ? toFound(handler) : null };
}
