import { posix } from 'node:path';
import { type Message, msg } from '../../../schemas/message';
import type { Graph, GraphSymbol } from '../../graph';
import { notesOf, perGraph } from '../per-graph';
import { byLocation, uniqueBy } from '../results';
import { isCallable, isDeclaredIn, unresolvedNamesakes } from '../symbols';
import { type Link, linkFrom } from './link';
import { relativesOf } from './members';
import { declarationOf, ownersOf } from './owners';

interface Line {
  path: string;
  line: number;
}

/** In these languages a value need not have the type that the graph infers for it. */
const duckTyped = /\.(?:py|rb|php|[cm]?jsx?)$/;

function findLinesQuoting(graph: Graph, word: string, among?: (path: string) => boolean): Line[] {
  const notes = notesOf(graph);
  return notes.quoting(word, among).flatMap((path) => {
    const [, ...lines] = notes.of(path).quoted?.find(([other]) => other === word) ?? [''];
    return lines.map((line) => ({ path, line }));
  });
}

const linesQuoting = perGraph((graph, word: string) => findLinesQuoting(graph, word));

/** The places that use a member of this name on a value that seemed to come from an outside package. */
const linesTakenForOutside = perGraph((graph, name: string): Line[] =>
  graph
    .filesMentioning(name, (path) => duckTyped.test(path))
    .toArray()
    .flatMap((path) => {
      const [any] = graph.symbolsIn(path);
      if (!any) return [];
      const { facts } = declarationOf(any).unit;
      return facts
        .usesNamed(name)
        .filter((use) => use.kind !== 'import' && facts.expressions.at(use.target)?.[0] === 'member')
        .filter(({ line, column }) => graph.symbolsAt(path, line, column).length === 0)
        .map(({ line }) => ({ path, line }));
    }),
);

function linkAt(graph: Graph, { path, line }: Line, doubt?: Message): Link {
  return { ...linkFrom(graph.symbolAround(path, line) ?? path, doubt), line };
}

/** Returns the links from the examples in documentation that name a symbol. For a member, only its own file counts. */
function doctestLinks(graph: Graph, { name, path }: GraphSymbol, owners: readonly GraphSymbol[]): Link[] {
  return linesQuoting(graph, `>${name}`)
    .filter(
      (at) => at.path === path || (owners.length === 0 && posix.extname(at.path) === posix.extname(path)),
    )
    .map((at) => ({
      ...linkAt(
        graph,
        at,
        msg`The example at ${at.path}:${at.line} names ${name}, and may be run as a test.`,
      ),
      isDoctest: true,
    }));
}

/** Returns the links from code that computes a name, such as `getattr(self, 'visit_' + kind)`. */
function computedLinks(graph: Graph, symbol: GraphSymbol): Link[] {
  const { name, path } = symbol;
  const owners = ownersOf(graph, symbol);
  const isNear = (at: Line) =>
    owners.length === 0
      ? at.path === path
      : owners.some((owner) =>
          relativesOf(graph, owner)
            .values()
            .some((type) => type.path === at.path && type.startLine <= at.line && at.line <= type.endLine),
        );
  const doubtAt = (at: Line) => msg`${at.path}:${at.line} computes a name, which may be ${name}.`;
  const prefixes = Array.from(name.matchAll(/(?<=[a-z]_)|(?<=[a-z])(?=[A-Z])/g), ({ index }) =>
    name.slice(0, index),
  );
  const isInNearFile = (file: string) =>
    file === path ||
    owners.some((owner) =>
      relativesOf(graph, owner)
        .values()
        .some((type) => type.path === file),
    );
  const onSelf = findLinesQuoting(graph, 'self.*', isInNearFile).filter(isNear);
  const moduleName = posix.parse(path.replace(/\/(?:__init__|index)\.\w+$/, '')).name;
  const holders =
    symbol.parent && owners.length === 0 ? [symbol.parent.name] : [owners[0]?.name ?? moduleName];
  return [
    ...prefixes
      .flatMap((prefix) => linesQuoting(graph, `${prefix}*`))
      .map((at) => linkAt(graph, at, owners.length > 0 && isNear(at) ? undefined : doubtAt(at))),
    ...[...onSelf, ...holders.flatMap((holder) => linesQuoting(graph, `${holder}.*`))].map((at) =>
      linkAt(graph, at, doubtAt(at)),
    ),
  ];
}

/** Returns the links from the places that have a symbol's name or compute one, with no use resolved to it. */
export function nameLinks(graph: Graph, symbol: GraphSymbol): Link[] {
  const { name } = symbol;
  const owners = ownersOf(graph, symbol);
  const language = graph.file(symbol.path)?.language;
  const unresolved = [
    ...unresolvedNamesakes(graph, symbol).filter(({ reason, path }) =>
      symbol.container ? reason !== 'undeclared' : reason !== 'unknown' || duckTyped.test(path),
    ),
    ...(symbol.kind === 'constructor' ? [] : linesTakenForOutside(graph, name)),
  ]
    .filter(({ path }) => graph.file(path)?.language === language)
    .map((at) =>
      linkAt(graph, at, msg`${at.path}:${at.line} uses the name ${name}, which could not be resolved.`),
    );
  const unparsed = graph.isConfinedToFile(symbol)
    ? findLinesQuoting(graph, `?${name}`, (path) => path === symbol.path)
    : linesQuoting(graph, `?${name}`);
  const lines = uniqueBy([...linesQuoting(graph, name), ...unparsed], ({ path, line }) => `${path}:${line}`);
  const quoted = lines.sort(byLocation).flatMap((at) => {
    const around = graph.symbolAround(at.path, at.line);
    if (around?.name === '__all__' || isDeclaredIn(around, symbol)) return [];
    const { skipped, hasErrors } = graph.file(at.path) ?? {};
    const doubt =
      skipped || hasErrors
        ? msg`${at.path}:${at.line} names ${name}, and that file could not be parsed whole.`
        : msg`${at.path}:${at.line} names ${name} in a string, so it may be called by its name.`;
    return linkAt(graph, at, doubt);
  });
  const computed = isCallable(symbol) || symbol.kind === 'class' ? computedLinks(graph, symbol) : [];
  // The resolver makes no guess for a name that many methods share. With the type, it is as good as a possible call.
  const calls = unresolvedNamesakes(graph, symbol)
    .filter(
      ({ kind, reason, path }) =>
        kind === 'call' &&
        reason === 'unknown' &&
        duckTyped.test(path) &&
        graph.file(path)?.language === language,
    )
    .flatMap((use) => (symbol.kind === 'method' && owners.length > 0 ? linkAt(graph, use) : []));
  return [
    ...[...calls, ...unresolved, ...quoted, ...computed].map(
      (link): Link => ({ ...link, needs: owners, isByName: true }),
    ),
    ...doctestLinks(graph, symbol, owners),
  ];
}
