import type { UseFact } from '../facts';
import type { Graph, GraphFile, GraphSymbol, Import, Route, UnresolvedUse, Use, UsePlace } from '../graph';
import type { Language, Project } from '../language';
import type { Parsed } from '../parse/parsed';
import { Catalog } from './catalog';
import { Evaluator } from './evaluate';
import { hierarchyOf } from './hierarchy';
import { remember } from './remember';
import { targetFinder } from './targets';
import { type Declaration, Unit } from './unit';
import { symbolsOf } from './value';

export interface SourceFile {
  path: string;
  hash: string;
  language: Language;
  parsed: Parsed;
}

export interface GraphInput {
  files: readonly SourceFile[];
  manifests: ReadonlyMap<string, string>;
  libraries: ReadonlyMap<Language, Parsed>;
  withheld: number;
}

const byPlace = (a: UsePlace, b: UsePlace) =>
  a.path === b.path ? a.line - b.line || a.column - b.column : a.path < b.path ? -1 : 1;

function placeOf(unit: Unit, { kind, name, line, column, from, arguments: count }: UseFact): UsePlace {
  return { kind, name, path: unit.path, line, column, from: unit.symbols[from ?? -1], arguments: count };
}

function describe({ path, hash, language, parsed: { summary } }: SourceFile): GraphFile {
  const { sha256, skipped, symbolCount } = summary;
  return { path, hash, language: language.name, sha256, skipped, symbolCount, test: language.isTest(path) };
}

export function resolveGraph({ files, manifests, libraries, withheld }: GraphInput): Graph {
  const units = files.map(({ path, language, parsed }) => new Unit(path, language, parsed));
  const project: Project = {
    paths: new Set([...files.map(({ path }) => path), ...manifests.keys()]),
    read: (path) => manifests.get(path),
  };
  const catalog = new Catalog(units, project, libraries);
  const evaluator = new Evaluator(catalog);
  const hierarchy = hierarchyOf(evaluator);
  const resolve = targetFinder(evaluator);
  const described = new Map(files.map((file) => [file.path, describe(file)]));

  /** A file's uses, one name at a time, so that a question about one name resolves no other. */
  const resolverIn = remember((unit: Unit) => {
    const byName = Map.groupBy(unit.facts.uses, ({ name }) => name);
    return remember((name: string) => {
      const uses: Use[] = [];
      const unresolved: UnresolvedUse[] = [];
      for (const fact of byName.get(name) ?? []) {
        const { targets, confidence, unresolved: reason } = resolve(unit, fact);
        for (const to of targets) uses.push(Object.assign(placeOf(unit, fact), { to, confidence }));
        if (reason) unresolved.push(Object.assign(placeOf(unit, fact), { reason }));
      }
      return { uses, unresolved };
    });
  });
  const inFile = (path: string) => {
    const unit = catalog.byPath.get(path);
    return unit ? unit.parsed.summary.mentioned.map((name) => resolverIn(unit)(name)) : [];
  };
  const named = (name: string) => catalog.unitsWith('mentioned', name).map((unit) => resolverIn(unit)(name));
  const usesIn = remember((path: string) =>
    inFile(path)
      .flatMap(({ uses }) => uses)
      .sort(byPlace),
  );
  const usesByUser = remember((path: string) => Map.groupBy(usesIn(path), ({ from }) => from));
  const usesNamed = remember((name: string) =>
    Map.groupBy(
      named(name).flatMap(({ uses }) => uses),
      ({ to }) => to,
    ),
  );

  function reach(start: Declaration, next: (symbol: Declaration) => Declaration[]): Declaration[] {
    const reached = new Set([start]);
    for (const symbol of reached) for (const further of next(symbol)) reached.add(further);
    return [...reached];
  }

  function directUsesOf(symbol: Declaration): Use[] {
    const type = symbol.kind === 'constructor' ? evaluator.types.ownerOf(symbol) : symbol;
    const names = type && type !== symbol ? reach(type, hierarchy.subs).map(({ name }) => name) : [];
    if (type?.kind === 'class') names.push('');
    return [...catalog.spellings([symbol.name, ...names])].flatMap(
      (name) => usesNamed(name).get(symbol) ?? [],
    );
  }

  function usesOf(symbol: Declaration): Use[] {
    const overridden = symbol.kind === 'method' ? reach(symbol, hierarchy.supers).slice(1) : [];
    const direct = directUsesOf(symbol);
    const seen = new Set(direct.map(({ path, line, column }) => `${line} ${column} ${path}`));
    const dispatched = overridden
      .flatMap(directUsesOf)
      .filter(
        ({ path, line, column, from }) =>
          from !== symbol && seen.size < seen.add(`${line} ${column} ${path}`).size,
      )
      .map((use): Use => ({ ...use, to: symbol }));
    return [...direct, ...dispatched].sort(byPlace);
  }

  function importsOf(unit: Unit): Import[] {
    return unit.facts.imports.map(({ specifier, line, typeOnly = false }) => {
      const target = catalog.modules(unit).resolveModule(specifier, unit.path);
      const place = { path: unit.path, specifier, line, typeOnly };
      if (typeof target !== 'object') return { ...place, targets: [], outside: target === 'outside' };
      if ('paths' in target)
        return { ...place, targets: target.paths.filter((path) => described.has(path)), outside: false };
      // Of a namespace, a file depends only on the parts that it uses.
      const used = usesIn(unit.path).filter(
        ({ to, confidence }) =>
          confidence === 'certain' &&
          to.path !== unit.path &&
          catalog.namespaceOf(own(to).unit, own(to).fact.scope) === target.namespace,
      );
      return {
        ...place,
        targets: [...new Set(used.map(({ to }) => to.path))],
        outside: !catalog.hasNamespace(unit, target.namespace),
      };
    });
  }

  function routesIn(unit: Unit): Route[] {
    const { language, path, parsed } = unit;
    const written = parsed.summary.routeCount > 0 ? unit.facts.routes : [];
    return [...written, ...(language.routesOf?.(path, unit.facts) ?? [])].map(({ handler, ...route }) => ({
      ...route,
      file: path,
      handler: symbolsOf(evaluator.evaluate(unit, handler)).find((symbol) => !symbol.unit.isLibrary),
    }));
  }

  const symbolsIn = (path: string) => catalog.byPath.get(path)?.symbols ?? [];
  const symbolsById = remember(
    (path: string) => new Map(symbolsIn(path).map((symbol) => [symbol.id, symbol])),
  );
  const symbol = (id: string) => {
    // Both a path and a private member's name may hold a `#`.
    for (let end = id.indexOf('#'); end >= 0; end = id.indexOf('#', end + 1))
      if (described.has(id.slice(0, end))) return symbolsById(id.slice(0, end)).get(id);
    return undefined;
  };
  const own = (given: GraphSymbol) => given as Declaration;
  const isAt = (place: { name: string; line: number; column: number }, line: number, column: number) =>
    place.line === line && column >= place.column && column <= place.column + place.name.length;
  let symbols: Declaration[] | undefined;
  let routes: Route[] | undefined;

  return {
    files: [...described.values()],
    withheld,
    file: (path) => described.get(path),
    symbolsIn,
    symbolsNamed: (name) => catalog.symbolsNamed(name),
    symbols: () => (symbols ??= units.flatMap((unit) => unit.symbols)),
    symbol,
    symbolAround: (path, line) =>
      symbolsIn(path).findLast(({ startLine, endLine }) => startLine <= line && line <= endLine),
    symbolsAt(path, line, column) {
      const used = usesIn(path).filter((use) => isAt(use, line, column));
      return used.length > 0
        ? used.map(({ to }) => to)
        : symbolsIn(path).filter((declared) => isAt(declared, line, column));
    },
    usesOf: remember((target: GraphSymbol) => usesOf(own(target))),
    usesFrom: (user) => usesByUser(user.path).get(user) ?? [],
    usesIn,
    unresolvedIn: (path) =>
      inFile(path)
        .flatMap(({ unresolved }) => unresolved)
        .sort(byPlace),
    unresolvedNamed: (name) => named(name).flatMap(({ unresolved }) => unresolved),
    supers: (target) => hierarchy.supers(own(target)),
    subs: (target) => hierarchy.subs(own(target)),
    importsIn: remember((path: string) => {
      const unit = catalog.byPath.get(path);
      return unit ? importsOf(unit) : [];
    }),
    routes: () => (routes ??= units.flatMap(routesIn)),
  };
}
