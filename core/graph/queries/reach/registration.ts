import { fullName } from '../../../schemas/graph';
import { msg } from '../../../schemas/message';
import type { Graph, GraphSymbol } from '../../graph';
import { isCallable, isDeclaredIn, isType, outsideUsesOf, withMembers } from '../symbols';
import { type Link, linkFrom, linkOfUse } from './link';

/** The decorators and annotations that change how a function is called, and hand it to nobody. */
const plainDecorator =
  /^(?:(?:static|class|abstract)method|(?:cached_)?property|setter|deleter|overload|override|final|wraps|dataclass|(?:async)?contextmanager|(?:lru_)?cache|deprecated|Override|Deprecated|SuppressWarnings|Nullable|NonNull|NotNull|Nonnull|SafeVarargs|inline|JvmStatic|JvmOverloads)$/;

/** Counts a symbol's decorators, annotations and attributes that may hand it to a framework. */
function countDecorators({ signature }: GraphSymbol): number {
  const found = signature.replace(/\([^()]*\)/g, '').matchAll(/(?:^\[|(?:^|\s)(?:@|#\[))(?:\w+\.)*(\w+)/g);
  return [...found].filter(([, name = '']) => !plainDecorator.test(name)).length;
}

export const isDecorated = (symbol: GraphSymbol) => countDecorators(symbol) > 0;

/** Checks whether a decorator only wraps: it declares a function, and refers to nothing that could keep one. */
function onlyWraps(graph: Graph, decorator: GraphSymbol): boolean {
  const parts = withMembers(graph, decorator);
  const keeps = parts.flatMap((part) => graph.usesFrom(part)).some(({ to }) => to.kind !== 'function');
  return decorator.kind === 'function' && parts.length > 1 && !keeps;
}

/**
 * Returns the links to a function that these lines hand to something when their file is loaded. The registry is
 * a variable that they name, or that the registering function refers to, and whatever reads it may run the function.
 */
export function registrationLinks(
  graph: Graph,
  symbol: GraphSymbol,
  { path, startLine, endLine }: Pick<GraphSymbol, 'path' | 'startLine' | 'endLine'>,
): Link[] {
  const named = graph
    .usesIn(path)
    .filter(({ line, confidence }) => startLine <= line && line <= endLine && confidence === 'certain')
    .map(({ to }) => to)
    .filter((to) => to !== symbol && !isType(to));
  const isWrapped =
    isDecorated(symbol) && startLine === symbol.startLine && named.length === countDecorators(symbol);
  if (isWrapped && named.every((to) => onlyWraps(graph, to))) return [];
  const registrars = named.filter((to) => isCallable(to) && !to.entry);
  const inRegistrars = registrars
    .flatMap((to) => withMembers(graph, to))
    .flatMap((part) => graph.usesFrom(part));
  const readers = [
    ...named.filter((to) => !registrars.includes(to)),
    ...inRegistrars.map(({ to }) => to).filter(({ kind }) => kind === 'variable'),
  ]
    .flatMap((registry) => outsideUsesOf(graph, registry))
    // Other decorators and the registering function refer to the registry too, but run nothing in it.
    .filter(
      ({ from, line }) => from && line >= from.line && !registrars.some((one) => isDeclaredIn(from, one)),
    );
  const doubt = msg`${fullName(symbol)} is registered when ${path} is loaded, and what calls it then is not known.`;
  return [
    ...readers.map((use): Link => ({ ...linkOfUse(use), confidence: 'possible' })),
    linkFrom(path, doubt),
  ];
}
