import type { UseFact } from '../facts';
import type { Graph, GraphFile, GraphSymbol, UnresolvedUse, Use, UseSite } from '../graph';
import { Catalog } from './catalog';
import { ExpressionEvaluator } from './evaluate';
import { exportsOf } from './exports';
import { hierarchyOf } from './hierarchy';
import { importerFinder } from './importers';
import { importsOf } from './imports';
import { indirectNameFinder } from './indirect-names';
import { memoize } from './memoize';
import { isCallable } from './overloads';
import { providerFinder } from './providers';
import { routeFinder } from './routes';
import type { SourceFile, Sources } from './sources';
import { targetFinder } from './targets';
import {
  type CompilationUnit,
  type Declaration,
  hasCallableKind,
  hasMembers,
  isInPrivateClass,
  isPrivateToFile,
} from './unit';
import { optionsOf } from './value';

const byPosition = (a: UseSite, b: UseSite) =>
  a.path === b.path ? a.line - b.line || a.column - b.column : a.path < b.path ? -1 : 1;

function siteOf(
  unit: CompilationUnit,
  { kind, name, line, column, from, arguments: count }: UseFact,
): UseSite {
  return { kind, name, path: unit.path, line, column, from: unit.symbols[from ?? -1], arguments: count };
}

function describe({ path, hash, language, parsed: { summary } }: SourceFile): GraphFile {
  const { sha256, skipped, hasErrors = false, hasSecrets = skipped !== undefined } = summary;
  return {
    path,
    hash,
    language: language.name,
    sha256,
    skipped,
    hasErrors,
    hasSecrets,
    test: language.isTest(path),
  };
}

export interface ResolverOptions {
  /**
   * No use is matched by its name alone, and every unresolved one is `unknown`. Finding out more would open every file
   * that declares the name.
   */
  onlyCertain?: boolean;
}

/** Creates the graph of a set of source files. Nothing is resolved until it is asked for. */
export function resolveGraph(
  sources: Sources,
  withheld = 0,
  { onlyCertain = false }: ResolverOptions = {},
): Graph {
  const catalog = new Catalog(sources);
  const evaluator = new ExpressionEvaluator(catalog);
  const hierarchy = hierarchyOf(evaluator);
  const resolve = targetFinder(evaluator, hierarchy, onlyCertain);
  const providersOf = providerFinder(evaluator);
  const indirectNamesOf = indirectNameFinder(evaluator);

  const receiversAt = new Map<Use, readonly Declaration[]>();

  const isFunction = (symbol: Declaration) =>
    optionsOf(evaluator.dereference({ kind: 'symbol', symbol })).some(
      (held) =>
        held.kind === 'function' ||
        isCallable(held) ||
        (held.kind === 'external' && held.name === 'Function'),
    );

  /** Resolves a file's uses one name at a time, so that a query about one name resolves no others. */
  const resolverIn = memoize((unit: CompilationUnit) => {
    return memoize((name: string) => {
      const uses: Use[] = [];
      const unresolved: UnresolvedUse[] = [];
      for (const fact of unit.facts.usesNamed(name)) {
        const { targets, confidence, receivers, wrapped = [], unresolved: reason } = resolve(unit, fact);
        for (const to of targets) {
          const use = Object.assign(siteOf(unit, fact), { to, confidence });
          if (fact.unbound && to.fact.hasReceiver && fact.arguments)
            Object.assign(use, { arguments: fact.arguments - 1 });
          if (fact.onlyIfFunction && !isFunction(to))
            Object.assign(use, { kind: 'reference', arguments: undefined });
          uses.push(use);
          if (receivers && to.kind === 'method') receiversAt.set(use, receivers);
        }
        for (const { targets, confidence } of wrapped)
          for (const to of targets)
            uses.push(
              Object.assign(siteOf(unit, fact), {
                to,
                confidence,
                kind: 'call' as const,
                arguments: undefined,
              }),
            );
        const providers = fact.injected ? providersOf(unit, fact) : [];
        for (const to of providers) {
          const kind = hasCallableKind(to) ? 'call' : 'reference';
          uses.push({
            ...siteOf(unit, fact),
            to,
            kind,
            confidence: providers.length > 1 ? 'possible' : 'certain',
          });
        }
        const builtIn = reason === 'undeclared' && unit.language.isBuiltIn?.(name);
        if (reason) unresolved.push(Object.assign(siteOf(unit, fact), { reason }, builtIn && { builtIn }));
      }
      return { uses, unresolved };
    });
  });
  const inFile = (path: string) => {
    const unit = catalog.unitAt(path);
    return unit ? unit.parsed.summary.mentioned.map((name) => resolverIn(unit)(name)) : [];
  };
  const named = (name: string) => catalog.unitsWith('mentioned', name).map((unit) => resolverIn(unit)(name));
  const usesIn = memoize((path: string) =>
    inFile(path)
      .flatMap(({ uses }) => uses)
      .sort(byPosition),
  );
  const usesByUser = memoize((path: string) => Map.groupBy(usesIn(path), ({ from }) => from));
  const usesNamed = memoize((name: string) =>
    Map.groupBy(
      named(name).flatMap(({ uses }) => uses),
      ({ to }) => to,
    ),
  );

  const mayMention = memoize((name: string) => [...sources.candidatesFor([['mentioned', name]])]);
  const filesMentioning: Graph['filesMentioning'] = (name, among = () => true) =>
    mayMention(name)
      .values()
      .filter((path) => among(path) && catalog.unitAt(path)?.parsed.summary.mentioned.includes(name));
  const usesNamedIn = (path: string, name: string) => {
    const unit = catalog.unitAt(path);
    return unit ? resolverIn(unit)(name) : { uses: [], unresolved: [] };
  };

  const isConfined = (symbol: Declaration) =>
    isPrivateToFile(symbol) ||
    (isInPrivateClass(symbol) && !hasMembers(symbol) && hierarchy.supers(symbol).length === 0);

  /** Returns the names under which a symbol may be used. A class may also be meant by `super` and the like. */
  const namesOf = memoize((symbol: Declaration) => {
    // Java has no aliases of its own, so no other file can give such a symbol a name.
    if (isPrivateToFile(symbol) && symbol.path.endsWith('.java'))
      return { names: [symbol.name], isClass: symbol.kind === 'class' || symbol.kind === 'constructor' };
    const type = symbol.kind === 'constructor' ? evaluator.types.ownerOf(symbol) : symbol;
    const all = type && type !== symbol ? [symbol, ...hierarchy.descendants(type)] : [symbol];
    const isClass = type?.kind === 'class';
    const names = [...all.map(({ name }) => name), ...(isClass ? indirectNamesOf(all) : [])];
    return { names: [...catalog.withAliases(names)], isClass };
  });

  function directUsesOf(symbol: Declaration, only?: string): Use[] {
    const { names, isClass } = namesOf(symbol);
    const usesAs = (path: string, all: readonly string[]) =>
      all.flatMap((name) => usesNamedIn(path, name).uses.filter(({ to }) => to === symbol));
    const relativeUses = (path: string) => (isClass ? usesAs(path, catalog.relativeNamesIn(path)) : []);
    if (only) return [...usesAs(only, names), ...relativeUses(only)];
    // Such a word means a class only in the class's own file, or in one that names it or a subclass.
    const near = new Set(
      isClass ? [symbol.path, ...names.flatMap((name) => [...filesMentioning(name)])] : [],
    );
    return [
      ...names.flatMap((name) => usesNamed(name).get(symbol) ?? []),
      ...[...near].flatMap(relativeUses),
    ];
  }

  function usesOf(symbol: Declaration, path?: string): Use[] {
    const overridden = symbol.kind === 'method' ? hierarchy.ancestors(symbol).slice(1) : [];
    const dispatched = overridden
      .flatMap((method) => directUsesOf(method, path))
      .filter((use) => receiversAt.get(use)?.some((type) => hierarchy.mayHave(type, symbol)) ?? true);
    const uses = new Map<string, Use>();
    for (const use of [...directUsesOf(symbol, path), ...dispatched]) {
      const position = `${use.line} ${use.column} ${use.path}`;
      if (uses.get(position)?.confidence !== 'certain') uses.set(position, { ...use, to: symbol });
    }
    return [...uses.values()].sort(byPosition);
  }

  const symbolsIn = (path: string) => catalog.unitAt(path)?.symbols ?? [];
  const symbolsById = memoize(
    (path: string) => new Map(symbolsIn(path).map((symbol) => [symbol.id, symbol])),
  );
  const symbol = (id: string) => {
    // Both a path and a private member's name may contain `#`, so every split is tried.
    for (let end = id.indexOf('#'); end >= 0; end = id.indexOf('#', end + 1))
      if (sources.has(id.slice(0, end))) return symbolsById(id.slice(0, end)).get(id);
    return undefined;
  };
  const importsIn = memoize((path: string) => {
    const unit = catalog.unitAt(path);
    return unit ? importsOf(evaluator, unit, () => usesIn(path)) : [];
  });
  const own = (symbol: GraphSymbol) => symbol as Declaration;
  const isAt = (position: { name: string; line: number; column: number }, line: number, column: number) =>
    position.line === line && column >= position.column && column <= position.column + position.name.length;
  let symbols: readonly Declaration[] | undefined;

  return {
    totals: sources.totals,
    withheld,
    countOpened: () => catalog.opened,
    paths: () => [...sources.paths()],
    file: memoize((path: string) => {
      const unit = catalog.unitAt(path);
      return unit && describe(unit);
    }),
    symbolsIn,
    symbolsNamed: (name) => catalog.symbolsNamed(name),
    symbolsInFilesMatching: (text) => [...sources.pathsWithNamePart(text)].flatMap(symbolsIn),
    declaredNames: (part) => sources.declaredNames(part),
    symbols: () => (symbols ??= [...sources.paths()].flatMap(symbolsIn)),
    symbol,
    symbolAround: (path, line) =>
      symbolsIn(path).findLast(({ startLine, endLine }) => startLine <= line && line <= endLine),
    symbolsAt(path, line, column) {
      const names = new Set(
        catalog
          .unitAt(path)
          ?.facts.uses.filter((use) => isAt(use, line, column))
          .map(({ name }) => name),
      );
      const used = [...names]
        .flatMap((name) => usesNamedIn(path, name).uses.filter((use) => isAt(use, line, column)))
        .sort(byPosition);
      return used.length > 0
        ? used.map(({ to }) => to)
        : symbolsIn(path).filter((declared) => isAt(declared, line, column));
    },
    usesOf: memoize((target: GraphSymbol) =>
      usesOf(own(target), isConfined(own(target)) ? target.path : undefined),
    ),
    isConfinedToFile: (target) => isConfined(own(target)),
    usesFrom: (user) => usesByUser(user.path).get(user) ?? [],
    usesIn,
    usesNamedIn,
    usesOfIn: (target, path) => usesOf(own(target), path),
    filesMentioning,
    filesSpelling: memoize(sources.pathsSpelling),
    unresolvedIn: (path) =>
      inFile(path)
        .flatMap(({ unresolved }) => unresolved)
        .sort(byPosition),
    unresolvedNamed: memoize((name: string) => named(name).flatMap(({ unresolved }) => unresolved)),
    supers: (target) => hierarchy.supers(own(target)),
    subs: (target) => hierarchy.subs(own(target)),
    importsIn,
    importersOf: importerFinder(catalog, sources, importsIn),
    importedIn(path) {
      const unit = catalog.unitAt(path);
      return unit ? unit.facts.imported.flatMap((use) => resolve(unit, use).targets) : [];
    },
    exportsOf(path) {
      const unit = catalog.unitAt(path);
      return unit ? exportsOf(evaluator, unit) : [];
    },
    ...routeFinder(evaluator),
  };
}
