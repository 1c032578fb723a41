import { fullName } from '../../../schemas/graph';
import { msg } from '../../../schemas/message';
import type { Graph, GraphSymbol, Use } from '../../graph';
import { notesOf, perGraph } from '../per-graph';
import { isCallable, isDeclaredIn, isType, outsideUsesOf, withMembers } from '../symbols';
import { declarationOf, hasOutsideBase, isCalledImplicitly, ownersOf, withBases } from './implicit';
import { type Code, type Link, linkFrom } from './link';
import { loadLinks, spawnLinks } from './loading';
import { requestLinks, routesOfHandler } from './requests';

/** The decorators and annotations that change how a function is called, and hand it to nobody. */
const plainDecorator =
  /^(?:(?:static|class|abstract)method|(?:cached_)?property|setter|deleter|overload|override|final|wraps|(?:async)?contextmanager|(?:lru_)?cache|deprecated|Override|Deprecated|SuppressWarnings|Nullable|NonNull|NotNull|Nonnull|SafeVarargs|inline|JvmStatic|JvmOverloads)$/;
const reflection = /^(?:getattr|getmembers|dir|send|public_send|__send__|call_user_func\w*)$/;

const isValue = (symbol: GraphSymbol) => !isCallable(symbol) && !isType(symbol);

function decoratorsOf({ signature, name }: GraphSymbol): string[] {
  const head = signature.replace(/\([^()]*\)/g, '');
  return Array.from(head.matchAll(/(?:^|\s)(?:@|#\[|\[)(?:\w+\.)*(\w+)/g), ([, last = '']) => last).filter(
    (decorator) => decorator !== name && !plainDecorator.test(decorator),
  );
}

/**
 * Returns what may hold a function that is registered on these lines: the variables named there, and those that
 * the registering function refers to. Whatever uses such a registry may run the function.
 */
function registriesAt(graph: Graph, path: string, firstLine: number, lastLine: number): GraphSymbol[] {
  const named = graph
    .usesIn(path)
    .filter(({ line, confidence }) => firstLine <= line && line <= lastLine && confidence === 'certain');
  const inRegistrars = named
    .filter(({ kind, to }) => kind === 'call' && isCallable(to))
    .flatMap(({ to }) => withMembers(graph, to).flatMap((part) => graph.usesFrom(part)));
  return [
    ...named.map(({ to }) => to).filter((to) => isValue(to) || to.entry),
    ...inRegistrars.map(({ to }) => to).filter(({ kind }) => kind === 'variable'),
  ];
}

/** Returns the links to a function that is handed to something when its file is loaded. */
function registrationLinks(
  graph: Graph,
  symbol: GraphSymbol,
  path: string,
  first: number,
  last: number,
): Link[] {
  const doubt = msg`${fullName(symbol)} is registered when ${path} is loaded, and what calls it then is not known.`;
  const readers = registriesAt(graph, path, first, last)
    .flatMap((registry) => outsideUsesOf(graph, registry))
    // The code that registers a function also refers to the registry, but does not run what is in it.
    .filter(({ from, line }) => from && line >= from.line)
    .filter(
      ({ from }) =>
        !graph.usesIn(path).some(({ line, to }) => first <= line && line <= last && isDeclaredIn(from, to)),
    );
  return [
    ...readers.map((use) => ({ ...useLink(use), confidence: 'possible' as const })),
    linkFrom(path, doubt),
  ];
}

function useLink({ from, path, line, confidence }: Use): Link {
  return { from: from ?? path, path, line, confidence };
}

function linksOfUse(graph: Graph, symbol: GraphSymbol, use: Use): Link[] {
  const { from, path, line, kind } = use;
  if (!from && kind === 'reference' && !graph.file(path)?.test && isCallable(symbol))
    return routesOfHandler(graph, symbol).length > 0
      ? []
      : registrationLinks(graph, symbol, path, line, line);
  // An initializer and a decorator run when their file is loaded or their object is made, whoever uses the name.
  const isEager = from && kind === 'call' && (!isCallable(from) || line < from.line);
  const holders = isEager
    ? from.kind === 'field' && line >= from.line
      ? ownersOf(graph, from)
      : [from.parent ?? path]
    : [];
  const isBody = from?.kind === 'field' && /\bdef |\bget\b/.test(from.signature);
  return [useLink(use), ...(isBody ? [] : holders).map((holder) => linkFrom(holder))];
}

const usesReflection = perGraph((graph, type: GraphSymbol) =>
  withBases(graph, type).some((one) =>
    graph.unresolvedIn(one.path).some(({ name, from }) => reflection.test(name) && isDeclaredIn(from, one)),
  ),
);

/** Returns the links from a member's type, for a member that may be called without being named. */
function memberLinks(graph: Graph, member: GraphSymbol, isUsed: boolean): Link[] {
  const name = fullName(member);
  const owners = ownersOf(graph, member);
  if (isCalledImplicitly(graph, member)) {
    const doubt = msg`${name} is called without being named, on a type that the graph does not hold.`;
    return owners.length > 0
      ? owners.map((owner) => linkFrom(owner))
      : [linkFrom(member.parent ?? member.path, doubt)];
  }
  return owners.flatMap((owner) => {
    if (member.kind === 'constructor')
      return linkFrom(
        owner,
        isUsed ? msg`A test reaches ${owner.name}, and may construct it indirectly.` : undefined,
      );
    if (decoratorsOf(member).length > 0 || (hasOutsideBase(graph, owner) && !isUsed))
      return linkFrom(owner, msg`A test reaches ${owner.name}, and outside code may call ${name}.`);
    if (!isUsed && usesReflection(graph, owner))
      return linkFrom(owner, msg`A test reaches ${owner.name}, which calls its members by computed names.`);
    return [];
  });
}

/** Returns the links from the places that have a symbol's name, but no use that was resolved to it. */
function nameLinks(graph: Graph, symbol: GraphSymbol): Link[] {
  const { name } = symbol;
  const notes = notesOf(graph);
  const language = graph.file(symbol.path)?.language;
  const unresolved = graph
    .unresolvedNamed(name)
    .filter(
      ({ path, reason }) =>
        graph.file(path)?.language === language && (reason !== 'undeclared' || !symbol.container),
    )
    .map(({ from, path, line }) =>
      linkFrom(from ?? path, msg`${path}:${line} uses the name ${name}, which could not be resolved.`),
    );
  const quoted = notes.quoting(name).flatMap((path) => {
    const [, ...lines] = notes.of(path).quoted?.find(([word]) => word === name) ?? [''];
    return lines.flatMap((line) => {
      const around = graph.symbolAround(path, line);
      if (around?.name === '__all__' || isDeclaredIn(around, symbol)) return [];
      const isUnparsed = graph.file(path)?.skipped || graph.file(path)?.hasErrors;
      const doubt = isUnparsed
        ? msg`${path}:${line} names ${name}, and that file could not be parsed whole.`
        : msg`${path}:${line} names ${name} in a string, so it may be called by its name.`;
      return linkFrom(around ?? path, doubt);
    });
  });
  return [...unresolved, ...quoted];
}

function symbolLinks(graph: Graph, symbol: GraphSymbol): Link[] {
  const uses = outsideUsesOf(graph, symbol);
  const links = uses.flatMap((use) => linksOfUse(graph, symbol, use));
  const { parent, path, startLine, line } = symbol;
  const routes = isCallable(symbol) ? routesOfHandler(graph, symbol) : [];
  links.push(
    ...routes.flatMap((route) => requestLinks(graph, route)),
    ...memberLinks(graph, symbol, uses.length > 0),
  );
  if (parent && !isType(parent) && routes.length === 0) {
    const doubt = msg`${fullName(symbol)} is part of ${parent.name}, which may hand it to code that calls it.`;
    links.push(linkFrom(parent, isCallable(parent) && uses.length === 0 ? undefined : doubt));
  } else if (!parent && routes.length === 0 && decoratorsOf(symbol).length > 0) {
    links.push(...registrationLinks(graph, symbol, path, startLine, line - 1));
  }
  // A type is in use if any of its members is, as when a static method makes its instances.
  if (isType(symbol))
    links.push(
      ...withMembers(graph, symbol)
        .filter((one) => one.parent === symbol)
        .flatMap((member) =>
          outsideUsesOf(graph, member)
            .filter(({ confidence, from }) => confidence === 'certain' && !isDeclaredIn(from, symbol))
            .map(useLink),
        ),
    );
  if (symbol.name === 'init' && !symbol.container && path.endsWith('.go')) links.push(linkFrom(path));
  if (symbol.entry || declarationOf(symbol).name === 'main') links.push(...spawnLinks(graph));
  return [...links, ...nameLinks(graph, symbol)];
}

/** Returns every way in which some code may be run, by name or through the language's implicit calls. */
export const linksTo = perGraph((graph, code: Code): readonly Link[] =>
  typeof code === 'string' ? loadLinks(graph, code) : symbolLinks(graph, code),
);
