import type { RouteFact, StoredFacts } from '../../facts';

const httpMethod = /^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/;
const otherHandlers = new Map([
  ['fallback', 'ANY'],
  ['actions', 'POST'],
]);

/** Returns the routes of the exports to which `methodOf` gives a method. */
function exportedRoutes(
  facts: StoredFacts,
  framework: string,
  folders: string,
  methodOf: (name: string) => string | undefined,
) {
  const { scopes, exports, expressions, symbols } = facts;
  // A folder in parentheses only groups files.
  const path = folders.replace(/\/\([^/]*\)|\/index$/g, '') || '/';
  return (scopes.at(exports)?.bindings ?? []).flatMap(({ name, value }): RouteFact[] => {
    const [method, node] = [methodOf(name), expressions.at(value)];
    const line = (node?.[0] === 'symbol' && symbols[node[1]]?.line) || 1;
    return method ? [{ framework, method, path, line, handler: value }] : [];
  });
}

const asDefault = (method: string) => (name: string) => (name === 'default' ? method : undefined);

/** Returns the routes of a SvelteKit or Nuxt file, whose URL follows from its path. */
export function routesByPath(path: string, facts: () => StoredFacts): RouteFact[] {
  const [, folders = '', file] =
    /(?:^|\/)routes((?:\/[^/]+)*)\/\+(server\.[jt]s|page(?:@[^/]*)?\.svelte|page\.server\.[jt]s)$/.exec(
      path,
    ) ?? [];
  if (file?.endsWith('.svelte')) return exportedRoutes(facts(), 'SvelteKit', folders, asDefault('GET'));
  if (file)
    return exportedRoutes(facts(), 'SvelteKit', folders, (name) =>
      httpMethod.test(name) ? name : otherHandlers.get(name),
    );
  // A `pages` folder under `src` is usually that of an app which lists its routes itself.
  const page = /^(?!.*(?:src|components)\/)(?:.*?\/)??pages(\/.+)\.vue$/.exec(path)?.[1];
  if (page) return exportedRoutes(facts(), 'Nuxt', page, asDefault('GET'));
  const [, url, method = 'any'] =
    /(?:^|\/)server(?:\/routes|(?=\/api\/))(\/.+?)(?:\.(get|post|put|patch|delete|head|options))?\.[jt]s$/.exec(
      path,
    ) ?? [];
  const isHandler =
    url && facts().uses.some(({ name }) => /^(?:define\w*EventHandler|eventHandler)$/.test(name));
  return isHandler ? exportedRoutes(facts(), 'Nuxt', url, asDefault(method.toUpperCase())) : [];
}
