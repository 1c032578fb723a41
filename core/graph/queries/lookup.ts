import { fullName } from '../../schemas/graph';
import { joinMessages, msg } from '../../schemas/message';
import { isWithin } from '../../schemas/paths';
import { Refusal } from '../../schemas/refusal';
import { firstFew } from '../../schemas/text';
import type { Graph, GraphSymbol } from '../graph';
import { otherFilesAt, otherWorkingPaths } from '../index/graph-cache';
import { isInstalledCode } from '../parse/file-type';
import { prefer } from '../prefer';
import { reachable } from '../reachable';
import type { SourcedContext } from './cite';
import { findUnreadUsers, listUnread } from './gaps';
import { notesOf } from './per-graph';
import { byLocation, type Paging, pageOfEach, toSymbolInfo } from './results';
import { rankOfRole, roleField, roleOfSymbol } from './roles';
import { isBodiless, isCallable, isType } from './symbols';

/** Identifies a symbol by name, and by where it is defined if the name is ambiguous. */
export interface SymbolSelector {
  symbol: string;
  path?: string | undefined;
  line?: number | undefined;
}

const maxCandidates = 12;

/**
 * Normalizes a qualified name. `Cart::total`, `Cart#total`, `Cart->total` and `Cart.total()` all become
 * `Cart.total`.
 */
function dotted(name: string): string {
  return name
    .trim()
    .replace(/\(\)$/, '')
    .replace(/(?<=\w)(?:::|#|->|\\)/g, '.');
}

function isMinor(symbol: GraphSymbol): boolean {
  return !isCallable(symbol) && !isType(symbol);
}

/**
 * Finds the symbols whose names contain the text. Exact matches rank before prefixes, product code before
 * other code, and functions before fields.
 */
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
    .symbolsInFilesMatching(longestPart)
    .filter((symbol) => isWithin(symbol.path, path) && rankOf(symbol) >= 0)
    .map((symbol) => ({
      symbol,
      rank: rankOf(symbol) * 10 + rankOfRole(roleOfSymbol(graph, symbol)) * 2 + Number(isMinor(symbol)),
    }))
    .sort(
      (one, other) =>
        one.rank - other.rank ||
        one.symbol.name.length - other.symbol.name.length ||
        byLocation(one.symbol, other.symbol),
    )
    .map(({ symbol }) => symbol);
}

async function hasInstalledCode({ repository, signal, source }: SourcedContext): Promise<boolean> {
  if (typeof source !== 'object') return otherWorkingPaths(repository).some(isInstalledCode);
  return (await otherFilesAt(repository, source.commit, signal)).some(([path]) => isInstalledCode(path));
}

export async function findSymbols(
  graph: Graph,
  { query, path, ...page }: { query: string; path?: string } & Paging,
  context: SourcedContext,
) {
  const found = search(graph, query, path);
  const { symbols, nextSkip } = pageOfEach({ symbols: found }, page);
  const name = dotted(query).split('.').at(-1) ?? '';
  const isFound = found.some((symbol) => symbol.name === name);
  const unread = isFound ? [] : await findUnreadUsers(context, { graph, source: context.source }, name);
  const mayBeInstalled = !isFound && (await hasInstalledCode(context));
  return {
    ...(unread.length > 0 && listUnread(unread)),
    ...(mayBeInstalled && {
      note: msg`Dependencies in vendor or node_modules are not in the code graph. Try search_code.`,
    }),
    symbols: symbols.map((symbol) => ({
      ...toSymbolInfo(symbol),
      signature: symbol.signature,
      ...(notesOf(graph).of(symbol.path).encodingUnsure && { encodingUnsure: true as const }),
      ...roleField(roleOfSymbol(graph, symbol)),
    })),
    total: found.length,
    nextSkip,
  };
}

function listCandidates(symbols: readonly GraphSymbol[]): string {
  return firstFew(
    symbols.map((one) => `${fullName(one)} (${one.path}:${one.line})`),
    maxCandidates,
  ).join(', ');
}

function notFound(graph: Graph, { symbol, path, line }: SymbolSelector, sameNamed: GraphSymbol[]): Refusal {
  if (sameNamed.length > 0) {
    const location = [path, line].filter(Boolean).join(':');
    return new Refusal(
      'not_found',
      msg`${symbol} is not defined at ${location}.`,
      msg`It is defined here: ${listCandidates(sameNamed)}`,
    );
  }
  const similar = search(graph, dotted(symbol).split('.').at(-1) ?? '');
  const limits = msg`It holds no local variables, outside packages (even in vendor) or files that it cannot parse. Try search_code.`;
  return new Refusal(
    'not_found',
    msg`The code graph has no symbol named ${symbol}.`,
    similar.length > 0
      ? joinMessages([limits, msg`These have similar names: ${listCandidates(similar)}`], ' ')
      : limits,
  );
}

/** Returns a key that is the same for all overloads of a function, and for a method and its overrides. */
function overrideGroupOf(graph: Graph, symbol: GraphSymbol): string {
  const line = isCallable(symbol) ? reachable([symbol], (method) => graph.supers(method).slice(0, 1)) : [];
  const top = [...line].at(-1) ?? symbol;
  return `${top.path} ${fullName(top)}`;
}

/**
 * Returns the selected symbol with its overloads. Throws a refusal that lists the candidates if there is no
 * single match.
 */
export function lookUpSymbol(graph: Graph, asked: SymbolSelector): GraphSymbol[] {
  const { path, line } = asked;
  const name = dotted(asked.symbol);
  const sameNamed = [...new Set([asked.symbol, name.slice(name.lastIndexOf('.') + 1)])]
    .flatMap((last) => graph.symbolsNamed(last))
    .filter((one) => one.name === asked.symbol || `.${fullName(one)}`.endsWith(`.${name}`))
    .sort(
      (one, other) =>
        rankOfRole(roleOfSymbol(graph, one)) - rankOfRole(roleOfSymbol(graph, other)) ||
        byLocation(one, other),
    );
  const placed = sameNamed.filter(
    (one) =>
      isWithin(one.path, path) && (line === undefined || (one.startLine <= line && line <= one.endLine)),
  );
  if (placed.length === 0) throw notFound(graph, asked, sameNamed);
  const preferences: ((one: GraphSymbol) => boolean)[] = [
    (one) => one.line === line,
    (one) => !isMinor(one),
    (one) => !!path && fullName(one) === name,
    (one) => one.kind !== 'constructor',
    (one) => !isBodiless(one),
  ];
  const found = [...preferences.reduce<readonly GraphSymbol[]>(prefer, placed)];
  if (new Set(found.map((one) => overrideGroupOf(graph, one))).size === 1) return found;
  throw new Refusal(
    'invalid_argument',
    msg`${found.length} symbols are named ${asked.symbol}: ${listCandidates(found)}`,
    msg`Say which one: give the path and line of its definition, or write Container.name.`,
  );
}
