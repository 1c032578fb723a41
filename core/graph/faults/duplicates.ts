import { posix } from 'node:path';
import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { Graph, GraphSymbol } from '../graph';
import { categoryOf } from '../identity/pairs';
import { isBodiless } from '../queries/symbols';
import type { Side } from '../review/side';
import { type Fault, type Inspection, siteAt } from './fault';
import { languageOf } from './languages';

/** Whether a symbol's name is its own alone: not an overload, an accessor, or a declaration that merges with others. */
function claimsName(symbol: GraphSymbol): boolean {
  const { kind, name, test, signature, parent } = symbol;
  if (
    isBodiless(symbol) ||
    symbol.declarationOnly ||
    /^(?:_|init|default)$|\W/.test(name) ||
    kind === 'constructor'
  )
    return false;
  const language = languageOf(symbol);
  if (language === 'go') return true;
  if (language === 'rust') return !symbol.container && !parent;
  if (language === 'python')
    return (
      categoryOf(symbol) !== 'value' && !signature.startsWith('@') && symbol.bounds[0] === (parent ? 5 : 1)
    );
  return (
    language === 'typescript' &&
    !test &&
    !/^(?:interface|module|enum)$/.test(kind) &&
    !/\b(?:var|[gs]et|static) /.test(signature) &&
    (!!parent || symbol.bounds[0] <= 'export default const '.length)
  );
}

/** Lists the other declarations of the same name in the same file, or for Go in the same package. */
function rivalsOf(graph: Graph, symbol: GraphSymbol): GraphSymbol[] {
  const placeOf = ({ path }: GraphSymbol) =>
    path.endsWith('.go') ? `${posix.dirname(path)} ${path.endsWith('_test.go')}` : path;
  const isType = (one: GraphSymbol) => one.kind === 'type';
  return graph
    .symbolsNamed(symbol.name)
    .filter(
      (other) =>
        other !== symbol && fullName(other) === fullName(symbol) && placeOf(other) === placeOf(symbol),
    )
    .filter(
      (other) => other.parent === symbol.parent && isType(other) === isType(symbol) && claimsName(other),
    );
}

/** Whether a build may leave this declaration out, or a block may keep it to itself. */
function isConditional(side: Side, { path, startLine, parent }: GraphSymbol): boolean {
  const lines = side.sourceOf(path)?.lines ?? [];
  if (path.endsWith('.go'))
    return (
      /_(?:linux|darwin|windows|\w*bsd|unix|plan9|solaris|aix|js|wasm\w*|android|ios|a[mr]\w+|386)(?:_test)?\.go$/.test(
        path,
      ) ||
      /(?:^|\/)(?:[_.]|testdata\/)/.test(path) ||
      lines.some((line) => /^\/\/(?:go:| \+)build /.test(line))
    );
  if (
    path.endsWith('.rs') &&
    lines.slice(Math.max(0, startLine - 12), startLine).some((line) => line.includes('#[cfg'))
  )
    return true;
  return !parent && /^\s/.test(lines[startLine - 1] ?? '');
}

/** Finds a name that is declared twice, as when both sides of a merge add it. */
export async function findDuplicates({ after, origins, changes }: Inspection): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const { symbol, change } of changes) {
    if (!/^(?:added|renamed|moved)$/.test(change) || !claimsName(symbol)) continue;
    const all = [symbol, ...rivalsOf(after.graph, symbol)];
    const wasTwice = ({ graph }: Side) =>
      graph
        .symbolsNamed(symbol.name)
        .some(
          (old) => fullName(old) === fullName(symbol) && claimsName(old) && rivalsOf(graph, old).length > 0,
        );
    if (all.length === 1 || origins.some(({ side }) => wasTwice(side))) continue;
    await after.load(all.map(({ path }) => path));
    if (all.some((one) => isConditional(after, one))) continue;
    // Python and JavaScript let the later one replace the earlier, which is seldom meant.
    const severity = /\.(?:go|rs|[cm]?tsx?)$/.test(symbol.path) ? 'high' : 'medium';
    const message = msg`${fullName(symbol)} is declared twice.`;
    for (const one of all)
      faults.push({
        kind: 'duplicate_name',
        severity,
        symbol: fullName(symbol),
        message,
        site: siteAt(one.path, one.line, one),
      });
  }
  return faults;
}
