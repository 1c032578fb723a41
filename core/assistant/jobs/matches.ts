import { fullName, type SymbolInfo } from '../../schemas/graph';
import type { SearchMatch, SearchResult } from '../../schemas/reading';
import type { ContextBuilder } from '../context/context-builder';
import type { FindSymbolResult } from '../context/symbols';

/** The terms to search for. Each is a list of alternative spellings in lower case. */
type SearchTerms = readonly string[][];

const limits = { terms: 5, symbols: 8, lines: 8, linesPerFile: 2, patternCharacters: 300 };
const secondaryPath =
  /(?:^|[/._-])(?:tests?|specs?|fixtures?|vendor|changelog|lock|min|map|snap)(?:[/._-]|$)/i;

const importLine = /^\s*(?:import|from|using|use|#include)\b/;

function holds(text: string, term: readonly string[]): boolean {
  return term.some((spelling) => text.toLowerCase().includes(spelling));
}

/**
 * Scores a match. A term counts fully in the text and half in the path, and tests and generated files score
 * lower.
 */
function score(text: string, path: string, terms: SearchTerms): number {
  const sum = terms.reduce((total, term) => total + (holds(text, term) ? 1 : holds(path, term) ? 0.5 : 0), 0);
  return secondaryPath.test(path) ? sum * 0.6 : sum;
}

function best<Item extends { path: string; line: number }>(
  items: Item[],
  scoreOf: (item: Item) => number,
): Item[] {
  const distinct = new Map(items.map((item) => [`${item.path}:${item.line}`, item]));
  return [...distinct.values()].sort((one, other) => scoreOf(other) - scoreOf(one));
}

function pairsOf<Item>(items: readonly Item[]): [Item, Item][] {
  return items.flatMap((one) =>
    items.filter((other) => other !== one).map((other): [Item, Item] => [one, other]),
  );
}

/** Finds the symbols whose names contain the most terms. */
export async function matchingSymbols(builder: ContextBuilder, allTerms: SearchTerms, path?: string) {
  const terms = allTerms.slice(0, limits.terms);
  // A common word has more matches than fit on a page, so names that join two terms are searched for too.
  const joined = pairsOf(terms.map((term) => term[1] ?? term[0])).flatMap((pair) => [
    pair.join(''),
    pair.join('_'),
  ]);
  const searches = [];
  for (const query of [...terms.flat(), ...joined]) {
    searches.push(await builder.tryFetch<FindSymbolResult>('find_symbol', { query, path }));
  }
  const scoreOf = (symbol: SymbolInfo) => {
    const isNamed = terms.some((term) => term.includes(symbol.name.toLowerCase()));
    const isMinor = ['field', 'property', 'variable', 'constant'].includes(symbol.kind);
    return (
      score(fullName(symbol), symbol.path, terms) +
      Number(isNamed) * 0.3 -
      Number(isMinor) * 0.6 -
      symbol.name.length / 200
    );
  };
  const kept = best(
    searches.flatMap((fetched) => fetched?.result.symbols ?? []),
    scoreOf,
  ).slice(0, limits.symbols);
  for (const fetched of searches) {
    const symbols = fetched?.result.symbols.filter((symbol) => kept.includes(symbol)) ?? [];
    if (fetched && symbols.length > 0) builder.keep({ ...fetched, result: { symbols } });
  }
  return kept;
}

/** Finds the lines that contain the most terms, spread over as many files as possible. */
export async function matchingLines(
  builder: ContextBuilder,
  allTerms: SearchTerms,
  within: object,
): Promise<SearchMatch[]> {
  const terms = allTerms.slice(0, limits.terms);
  const patterns = terms.map((term) => `(?:${term.join('|').replaceAll('$', '\\$')})`);
  // A search stops after one page, so lines with two terms get searches of their own.
  const together = patterns.slice(0, -1).map((pattern, index) => {
    const others = `(?:${patterns.slice(index + 1).join('|')})`;
    return `${pattern}.*${others}|${others}.*${pattern}`;
  });
  const searches = [];
  for (const query of [...together, ...patterns].filter(({ length }) => length <= limits.patternCharacters)) {
    searches.push(await builder.fetch<SearchResult>('search_code', { query, regex: true, ...within }));
  }
  const found = searches.flatMap(({ result }) => result.matches);
  const ranked = best(
    found,
    ({ snippet, path }) =>
      score(snippet, path, terms) * (importLine.test(snippet) ? 0.5 : 1) - snippet.length / 1000,
  );
  const firstOf = new Map(ranked.toReversed().map((match) => [match.snippet.trim(), match]));
  const byFile = Map.groupBy(
    ranked.filter((match) => firstOf.get(match.snippet.trim()) === match),
    ({ path }) => path,
  );
  const kept = ranked
    .filter((match) =>
      byFile
        .get(match.path)
        ?.slice(0, byFile.size > 1 ? limits.linesPerFile : limits.lines)
        .includes(match),
    )
    .slice(0, limits.lines);
  for (const fetched of searches) {
    const matches = fetched.result.matches.filter((match) => kept.includes(match));
    if (matches.length > 0) builder.keep({ ...fetched, result: { matches } });
  }
  return kept;
}
