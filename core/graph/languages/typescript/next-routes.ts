import type { RouteFact, StoredFacts } from '../../facts';

/** Returns the routes of a Next.js file, whose URL follows from its path. */
export function nextRoutes(path: string, facts: () => StoredFacts): RouteFact[] {
  const app = /(?:^|\/)app((?:\/[^/]+)*)\/(route|page)\.[jt]sx?$/.exec(path);
  const pages = /(?:^|\/)pages((?:\/(?!_).+?)??)(?:\/index)?\.[jt]sx?$/.exec(path);
  const url = app ? app[1]?.replace(/\/(?:\([^/]*\)|@[^/]*)/g, '') || '/' : pages && (pages[1] || '/');
  if (!url) return [];
  const { scopes, exports, expressions, symbols, imports } = facts();
  const isApi = !app && /^\/api(?:\/|$)/.test(url);
  // Other frameworks have a `pages` folder too, so a page must show that it is one of Next.js.
  const isNext =
    imports.some(({ specifier }) => /^next(?:\/|$)/.test(specifier)) ||
    symbols.some(({ name }) => /^get(?:Static|ServerSide)Props$/.test(name));
  if (!app && !isApi && !isNext) return [];
  return (scopes.at(exports)?.bindings ?? []).flatMap(({ name, value }) => {
    const isHandler =
      app?.[2] === 'route' ? /^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/.test(name) : name === 'default';
    const node = expressions.at(value);
    const line =
      (node?.[0] === 'symbol' ? symbols[node[1]] : symbols.find((symbol) => symbol.name === node?.[1]))
        ?.line ?? 1;
    const method = name !== 'default' ? name : isApi ? 'ANY' : 'GET';
    return isHandler ? { framework: 'next', method, path: url, line, handler: value } : [];
  });
}
