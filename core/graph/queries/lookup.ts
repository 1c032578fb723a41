import { fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import { isWithin } from '../../schemas/paths';
import { Refusal } from '../../schemas/refusal';
import type { Graph, GraphSymbol } from '../graph';
import { byPlace, type Page, pageOfEach, toFound } from './results';
import { isCallable, isOnlyDeclared, isType } from './symbols';

/** A symbol by its name, and by where it is defined if the name is not enough. */
export interface SymbolAsked {
  symbol: string;
  path?: string | undefined;
  line?: number | undefined;
}

const mostCandidates = 12;

/** `Cart::total`, `Cart#total`, `Cart->total` and `Cart.total()` all mean `Cart.total`. */
function dotted(name: string): string {
  return name
    .trim()
    .replace(/\(\)$/, '')
    .replace(/(?<=\w)(?:::|#|->|\\)/g, '.');
}

function isMinor(symbol: GraphSymbol): boolean {
  return !isCallable(symbol) && !isType(symbol);
}

/** Whole names first, then those that start with the text; code before tests, and functions before fields. */
function search(graph: Graph, query: string, path?: string): GraphSymbol[] {
  const wanted = dotted(query);
  const lower = wanted.toLowerCase();
  const rankOf = (symbol: GraphSymbol) => {
    const name = wanted.includes('.') ? fullName(symbol) : symbol.name;
    const text = name.toLowerCase();
    return [name === wanted, text === lower, text.startsWith(lower), text.includes(lower)].indexOf(true);
  };
  const [longestPart = ''] = lower.split('.').sort((one, other) => other.length - one.length);
  return graph
    .symbolsNear(longestPart)
    .filter((symbol) => isWithin(symbol.path, path) && rankOf(symbol) >= 0)
    .map((symbol) => ({
      symbol,
      rank: rankOf(symbol) * 4 + Number(symbol.test) * 2 + Number(isMinor(symbol)),
    }))
    .sort(
      (one, other) =>
        one.rank - other.rank ||
        one.symbol.name.length - other.symbol.name.length ||
        byPlace(one.symbol, other.symbol),
    )
    .map(({ symbol }) => symbol);
}

export function findSymbols(graph: Graph, { query, path, ...page }: { query: string; path?: string } & Page) {
  const found = search(graph, query, path);
  const { symbols, nextSkip } = pageOfEach({ symbols: found }, page);
  return {
    symbols: symbols.map((symbol) => ({ ...toFound(symbol), signature: symbol.signature })),
    total: found.length,
    nextSkip,
  };
}

function listed(symbols: readonly GraphSymbol[]): string {
  const shown = symbols.slice(0, mostCandidates).map((one) => `${fullName(one)} (${one.path}:${one.line})`);
  return [...shown, ...(symbols.length > shown.length ? ['…'] : [])].join(', ');
}

function notFound(graph: Graph, { symbol, path, line }: SymbolAsked, namesakes: GraphSymbol[]): Refusal {
  if (namesakes.length > 0) {
    const place = [path, line].filter(Boolean).join(':');
    return new Refusal(
      'not_found',
      msg`${symbol} is not defined at ${place}.`,
      msg`It is defined here: ${listed(namesakes)}`,
    );
  }
  const similar = search(graph, dotted(symbol).split('.').at(-1) ?? '');
  return new Refusal(
    'not_found',
    msg`The code graph has no symbol named ${symbol}.`,
    similar.length > 0
      ? msg`These have similar names: ${listed(similar)}`
      : msg`It holds neither local variables nor outside packages. Try search_code.`,
  );
}

/** Overloads share a key, and so do a method and its overrides. */
function familyOf(graph: Graph, symbol: GraphSymbol): string {
  const line = new Set([symbol]);
  for (const method of isCallable(symbol) ? line : []) {
    const [overridden] = graph.supers(method);
    if (overridden) line.add(overridden);
  }
  const top = [...line].at(-1) ?? symbol;
  return `${top.path} ${fullName(top)}`;
}

/** Narrows a list, unless nothing would be left. */
function preferring<Item>(items: Item[], test: (item: Item) => boolean): Item[] {
  return items.some(test) ? items.filter(test) : items;
}

/** The one symbol that is meant, with its overloads. Otherwise a refusal that lists the choices. */
export function lookUp(graph: Graph, asked: SymbolAsked): GraphSymbol[] {
  const { path, line } = asked;
  const name = dotted(asked.symbol);
  const namesakes = [...new Set([asked.symbol, name.slice(name.lastIndexOf('.') + 1)])]
    .flatMap((last) => graph.symbolsNamed(last))
    .filter((one) => one.name === asked.symbol || `.${fullName(one)}`.endsWith(`.${name}`))
    .sort(byPlace);
  const placed = namesakes.filter(
    (one) =>
      isWithin(one.path, path) && (line === undefined || (one.startLine <= line && line <= one.endLine)),
  );
  if (placed.length === 0) throw notFound(graph, asked, namesakes);
  const preferences: ((one: GraphSymbol) => boolean)[] = [
    (one) => one.line === line,
    (one) => !isMinor(one),
    (one) => !!path && fullName(one) === name,
    (one) => one.kind !== 'constructor',
    (one) => !isOnlyDeclared(one),
  ];
  const found = preferences.reduce(preferring, placed);
  if (new Set(found.map((one) => familyOf(graph, one))).size === 1) return found;
  throw new Refusal(
    'invalid_argument',
    msg`${found.length} symbols are named ${asked.symbol}: ${listed(found)}`,
    msg`Say which one: give the path and line of its definition, or write Container.name.`,
  );
}
