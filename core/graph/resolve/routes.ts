import { type Expr, fileScope, type MountFact, unknown } from '../facts';
import type { Graph, GraphRoute, GraphSymbol } from '../graph';
import { lastName } from '../parse/summarize';
import type { Evaluator } from './evaluator';
import { memoize } from './memoize';
import { instanceOf } from './types';
import type { CompilationUnit, Declaration } from './unit';
import { optionsOf, symbolsOf, type Value } from './value';

type Mount = MountFact & { unit: CompilationUnit };

/** A route whose path still lacks the prefixes of its router. */
interface HandledRoute {
  unit: CompilationUnit;
  router: Expr | undefined;
  route: GraphRoute;
}

const maxPrefixes = 16;

function keysOf(value: Value): string[] {
  return optionsOf(value).flatMap((option) => {
    if (option.kind === 'record') return `${option.unit.path} ${option.scope}`;
    // The global namespace stands for an application that no value names.
    if (option.kind === 'namespace') return `${option.from.language.name} ${option.name}`;
    if (option.kind === 'module') return option.paths.map((path) => `${path} ${fileScope}`);
    return option.kind === 'symbol' ? option.symbol.id : [];
  });
}

/**
 * Joins a prefix to a route's path. Only Python frameworks distinguish `/users/` from `/users`, and Django's
 * patterns may start with `^`.
 */
function join(prefix: string, path: string, keepsSlash: boolean): string {
  if (!prefix) return path;
  const rest = path.replace(/^[/^]/, '');
  if (prefix.startsWith('^')) return prefix + rest;
  const isBare = rest === '' && (path === '' || !keepsSlash);
  return isBare ? prefix : `${prefix.replace(/\/$/, '')}/${rest}`;
}

/** Returns functions that list routes, each once for every prefix under which its router is mounted. */
export function routeFinder(evaluator: Evaluator): Pick<Graph, 'routes' | 'routesTo'> {
  const { catalog } = evaluator;

  function routersAt(unit: CompilationUnit, expr: Expr): string[] {
    const value = evaluator.evaluate(unit, expr);
    const keys = optionsOf(value).flatMap((option) =>
      [evaluator.dereference(option), option].flatMap(keysOf),
    );
    if (keys.length > 0) return [...new Set(keys)];
    const sameNamed = catalog.symbolsNamed(lastName(unit.facts, expr));
    return sameNamed.flatMap(({ id, fact }) => (fact.extensionMethod ? id : []));
  }

  const mounts = memoize<void, Map<string, Mount[]>>(() =>
    Map.groupBy(
      catalog
        .unitsWith('has', 'mounts')
        .flatMap((unit) =>
          (unit.facts.mounts ?? []).flatMap((mount) =>
            routersAt(unit, mount.router).map((key) => ({ ...mount, unit, key })),
          ),
        ),
      ({ key }) => key,
    ),
  );

  function pathsOf(
    unit: CompilationUnit,
    router: Expr,
    path: string,
    passed: readonly Mount[] = [],
  ): string[] {
    const all =
      routersAt(unit, router)
        .map((key) => mounts().get(key))
        .find(Boolean) ?? [];
    const keepsSlash = unit.language.name === 'python';
    const own = join(all.find(({ on }) => on === undefined)?.prefix ?? '', path, keepsSlash);
    const parents = all.filter((mount) => mount.on !== undefined && !passed.includes(mount));
    // Tests mount routers under arbitrary prefixes, so their mounts are ignored for product code.
    const paths = parents
      .filter((mount) => unit.language.isTest(unit.path) || !mount.unit.language.isTest(mount.unit.path))
      .flatMap((mount) => {
        const joined = join(mount.prefix, mount.replaces ? path : own, keepsSlash);
        return pathsOf(mount.unit, mount.on ?? unknown, joined, [...passed, ...parents]);
      });
    return paths.length > 0 ? [...new Set(paths)].slice(0, maxPrefixes) : [own];
  }

  /** Returns the class that a member is looked up in, if it has one of these external bases. */
  function classWithBase(unit: CompilationUnit, member: Expr, bases: readonly string[]) {
    const node = unit.facts.expressions.at(member);
    return symbolsOf(evaluator.evaluate(unit, node?.[0] === 'member' ? node[1] : unknown)).find((type) =>
      evaluator.types
        .linearize(instanceOf(type))
        .some((base) => base.kind === 'external' && bases.includes(base.name ?? '')),
    );
  }

  /** Finds the handlers of a file's routes. Their paths wait until they are asked for, since they need every mount. */
  const handlersIn = memoize((unit: CompilationUnit): HandledRoute[] => {
    const routes = [...unit.facts.routes, ...(unit.language.routesOf?.(unit.path, () => unit.facts) ?? [])];
    return routes.flatMap(({ router, suppliedBy, ...route }) => {
      const own = symbolsOf(evaluator.evaluate(unit, route.handler)).find((symbol) => !symbol.unit.isStub);
      const handler = own ?? (suppliedBy && classWithBase(unit, route.handler, suppliedBy));
      if (suppliedBy && !handler) return [];
      return { unit, router, route: { ...route, file: unit.path, handler } };
    });
  });
  const underEachPrefix = memoize(({ unit, router, route }: HandledRoute): GraphRoute[] =>
    (router ? pathsOf(unit, router, route.path) : [route.path]).map((path) => ({ ...route, path })),
  );
  const byDistantHandler = memoize<void, Map<GraphSymbol | undefined, HandledRoute[]>>(() =>
    Map.groupBy(catalog.unitsWith('has', 'named handlers').flatMap(handlersIn), ({ route }) => route.handler),
  );

  return {
    routes: memoize<void, GraphRoute[]>(() =>
      catalog.unitsWith('has', 'routes').flatMap(handlersIn).flatMap(underEachPrefix),
    ),
    routesTo: (handler) =>
      [
        ...new Set([
          ...handlersIn((handler as Declaration).unit).filter(({ route }) => route.handler === handler),
          ...(byDistantHandler().get(handler) ?? []),
        ]),
      ].flatMap(underEachPrefix),
  };
}
