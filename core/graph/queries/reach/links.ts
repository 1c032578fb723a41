import { fullName } from '../../../schemas/graph';
import { msg } from '../../../schemas/message';
import type { Graph, GraphSymbol, Use } from '../../graph';
import { lastName } from '../../parse/summarize';
import { notesOf, perGraph } from '../per-graph';
import { roleByName } from '../roles';
import { isCallable, isFromOutside, isType, outsideUsesOf } from '../symbols';
import { type Code, type Link, linkFrom, linkOfUse } from './link';
import { jsxRuntimeLinks, loadLinks, spawnLinks, wholeModuleLinks } from './loading';
import { memberLinks, staticMembersOf, typeLinks } from './members';
import { nameLinks } from './names';
import { declarationOf, ownersOf } from './owners';
import { isDecorated, registrationLinks } from './registration';
import { requestLinks } from './requests';

/** Returns what runs a call that is not in a function's body, such as an initializer or a decorator. */
function eagerRunners(graph: Graph, { from, path, line, kind }: Use): Code[] {
  if (!from || kind !== 'call') return [];
  if (line < from.line) return [from.parent && isCallable(from.parent) ? from.parent : path];
  // A C# property has a body, unless its declaration assigns to it.
  const isProperty = path.endsWith('.cs')
    ? !/=(?!>)/.test(from.signature)
    : /\b(?:def|get) /.test(from.signature);
  const isGetter = from.kind === 'field' && isProperty;
  if (isCallable(from) || isGetter) return [];
  return from.kind === 'field' ? ownersOf(graph, from) : [from.parent ?? path];
}

function useLinks(graph: Graph, symbol: GraphSymbol, written: Use): Link[] {
  // In some languages, the value of a top-level variable is not recorded as being in that variable.
  const use = { ...written, from: written.from ?? graph.symbolAround(written.path, written.line) };
  const { from, path, line, kind, confidence } = use;
  if (!from && !graph.file(path)?.test && isCallable(symbol)) {
    // The call under `if __name__ == '__main__'` does not run when the file is imported.
    if (graph.routesTo(symbol).length > 0 || (symbol.entry && path === symbol.path)) return [];
    const isExport = notesOf(graph)
      .of(path)
      .exports?.some(([first, last]) => first <= line && line <= last);
    if (kind === 'reference' && isExport) return wholeModuleLinks(graph, path);
    if (kind === 'reference')
      return registrationLinks(graph, symbol, { path, startLine: line, endLine: line });
  }
  const mayBeOtherType = confidence === 'possible' || graph.supers(symbol).length > 0;
  const needs = mayBeOtherType && !isType(symbol) ? ownersOf(graph, symbol) : [];
  return [linkOfUse(use), ...eagerRunners(graph, use).map((runner) => linkFrom(runner))].map((link) => ({
    ...link,
    needs,
  }));
}

/** Returns the links from where a symbol is declared: a route, the function around it, or a decorator. */
function declarationLinks(graph: Graph, symbol: GraphSymbol, isUsed: boolean): Link[] {
  const { parent, path, name, startLine, line } = symbol;
  const routes = isCallable(symbol) ? graph.routesTo(symbol) : [];
  if (routes.length > 0) return routes.flatMap((route) => requestLinks(graph, route));
  if (parent && !isType(parent)) {
    const doubt = msg`${fullName(symbol)} is part of ${parent.name}, which may hand it to code that calls it.`;
    return [linkFrom(parent, isCallable(parent) && !isUsed ? undefined : doubt)];
  }
  if (symbol.container) return [];
  if (name === 'init' && path.endsWith('.go')) return [linkFrom(path)];
  return isDecorated(symbol) ? registrationLinks(graph, symbol, { path, startLine, endLine: line - 1 }) : [];
}

function isDefaultExport(symbol: GraphSymbol): boolean {
  const { unit } = declarationOf(symbol);
  const exported = symbol.parent ? [] : unit.bindings(unit.facts.exports, 'default');
  return exported.some(({ value }) => lastName(unit.facts, value) === symbol.name);
}

/** Checks whether a use names a class only as a type that is erased, and so can make no object of it. */
function isErased(graph: Graph, use: Use): boolean {
  if (use.to.kind !== 'class' || use.kind !== 'reference' || !/\.[cm]?tsx?$/.test(use.path)) return false;
  const [any] = graph.symbolsIn(use.path);
  if (!any) return false;
  const { facts } = declarationOf(any).unit;
  const fact = facts
    .usesNamed(use.name)
    .find(({ line, column }) => line === use.line && column === use.column);
  // Dependency injection constructs a decorated class from the type of a parameter.
  return facts.expressions.at(fact?.target ?? 0)?.[0] === 'type' && !isDecorated(use.to);
}

function symbolLinks(graph: Graph, symbol: GraphSymbol): Link[] {
  const uses = outsideUsesOf(graph, symbol).filter((use) => !isErased(graph, use));
  return [
    ...uses.flatMap((use) => useLinks(graph, symbol, use)),
    ...declarationLinks(graph, symbol, uses.length > 0),
    ...(isType(symbol) ? typeLinks(graph, symbol) : memberLinks(graph, symbol, uses.length > 0)),
    ...(symbol.entry ? spawnLinks(graph) : []),
    ...(isDefaultExport(symbol) ? wholeModuleLinks(graph, symbol.path) : []),
    ...jsxRuntimeLinks(graph, symbol),
    ...nameLinks(graph, symbol),
  ];
}

/** Returns every way in which some code may be run, by name or through the language's implicit calls. */
export const linksTo = perGraph((graph, code: Code): readonly Link[] =>
  typeof code === 'string' ? loadLinks(graph, code) : symbolLinks(graph, code),
);

const isTestPath = perGraph((_, path: string) => roleByName(path) === 'test');

/** Returns the name by which a symbol is usually used. */
function usualNameOf({ kind, name, container = name }: GraphSymbol): string {
  return kind === 'constructor' ? container.slice(container.lastIndexOf('.') + 1) : name;
}

function likelyUsersOf(graph: Graph, code: Code): readonly string[] {
  if (typeof code === 'string') return [];
  return graph.isConfinedToFile(code) ? [code.path] : graph.filesSpelling(usualNameOf(code));
}

/** Returns the files that `linksTo` will probably open. A type is also used through its static members. */
export const filesToSearch = perGraph((graph, code: Code): readonly string[] => {
  const statics = typeof code !== 'string' && isType(code) ? staticMembersOf(graph, code) : [];
  return statics.length === 0
    ? likelyUsersOf(graph, code)
    : [...new Set([code, ...statics].flatMap((one) => likelyUsersOf(graph, one)))];
});

/** Yields those of `linksTo` that are plain uses in test files. It opens one file at a time, and no other kind. */
export function* linksFromTests(graph: Graph, code: Code): Generator<Link> {
  if (typeof code === 'string') return;
  const isTest = (path: string) => isTestPath(graph, path);
  const paths = graph.isConfinedToFile(code)
    ? [code.path].filter(isTest)
    : graph.filesMentioning(usualNameOf(code), isTest);
  for (const path of paths) {
    for (const use of graph.usesOfIn(code, path))
      if (isFromOutside(use, code) && !isErased(graph, use)) yield* useLinks(graph, code, use);
  }
}
