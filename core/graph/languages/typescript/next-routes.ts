import type { FileFacts, RouteFact } from '../../facts';

/** Returns the routes of a Next.js file, whose URL follows from its path. */
export function nextRoutes(path: string, facts: () => FileFacts): RouteFact[] {
  const app = /(?:^|\/)app((?:\/[^/]+)*)\/(route|page)\.[jt]sx?$/.exec(path);
  const pages = /(?:^|\/)pages(\/api(?:\/.+?)??)(?:\/index)?\.[jt]sx?$/.exec(path);
  const url = app ? app[1]?.replace(/\/(?:\([^/]*\)|@[^/]*)/g, '') || '/' : pages?.[1];
  if (!url) return [];
  const { scopes, exports, expressions, symbols } = facts();
  return (scopes[exports]?.bindings ?? []).flatMap(({ name, value }) => {
    const isHandler =
      app?.[2] === 'route' ? /^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/.test(name) : name === 'default';
    const node = expressions[value];
    const line =
      (node?.[0] === 'symbol' ? symbols[node[1]] : symbols.find((symbol) => symbol.name === node?.[1]))
        ?.line ?? 1;
    const method = name !== 'default' ? name : app ? 'GET' : 'ANY';
    return isHandler ? { framework: 'next', method, path: url, line, handler: value } : [];
  });
}
