import { type FoundSymbol, fullName } from '../../schemas/graph';
import type { SearchMatch, SearchResult } from '../../schemas/reading';
import type { Briefing } from '../context/context-builder';
import type { FoundSymbols } from '../context/symbols';

/** For each thing that is sought, the ways to write it, in lower case. */
type Terms = readonly string[][];

const most = { terms: 5, symbols: 8, lines: 8, linesPerFile: 2, patternCharacters: 300 };
const sidePath = /(?:^|[/._-])(?:tests?|specs?|fixtures?|vendor|changelog|lock|min|map|snap)(?:[/._-]|$)/i;

const importLine = /^\s*(?:import|from|using|use|#include)\b/;

function holds(text: string, term: readonly string[]): boolean {
  return term.some((spelling) => text.toLowerCase().includes(spelling));
}

/** A term counts most in the thing itself, and half in its path. Tests and generated files come later. */
function score(text: string, path: string, terms: Terms): number {
  const sum = terms.reduce((total, term) => total + (holds(text, term) ? 1 : holds(path, term) ? 0.5 : 0), 0);
  return sidePath.test(path) ? sum * 0.6 : sum;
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

/** The symbols whose names hold most of the terms. */
export async function matchingSymbols(briefing: Briefing, allTerms: Terms, path?: string) {
  const terms = allTerms.slice(0, most.terms);
  // A common word has more matches than a page holds, so the names made of two terms are asked for too.
  const joined = pairsOf(terms.map((term) => term[1] ?? term[0])).flatMap((pair) => [
    pair.join(''),
    pair.join('_'),
  ]);
  const readings = [];
  for (const query of [...terms.flat(), ...joined]) {
    readings.push(await briefing.glance<FoundSymbols>('find_symbol', { query, path }));
  }
  const scoreOf = (symbol: FoundSymbol) => {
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
    readings.flatMap((reading) => reading?.result.symbols ?? []),
    scoreOf,
  ).slice(0, most.symbols);
  for (const reading of readings) {
    const symbols = reading?.result.symbols.filter((symbol) => kept.includes(symbol)) ?? [];
    if (reading && symbols.length > 0) briefing.keep({ ...reading, result: { symbols } });
  }
  return kept;
}

/** The lines that hold most of the terms, from as many files as have them. */
export async function matchingLines(
  briefing: Briefing,
  allTerms: Terms,
  within: object,
): Promise<SearchMatch[]> {
  const terms = allTerms.slice(0, most.terms);
  const patterns = terms.map((term) => `(?:${term.join('|').replaceAll('$', '\\$')})`);
  // A search stops after a page, so lines with two terms are sought apart from those with one.
  const together = patterns.slice(0, -1).map((pattern, index) => {
    const others = `(?:${patterns.slice(index + 1).join('|')})`;
    return `${pattern}.*${others}|${others}.*${pattern}`;
  });
  const readings = [];
  for (const query of [...together, ...patterns].filter(({ length }) => length <= most.patternCharacters)) {
    readings.push(await briefing.need<SearchResult>('search_code', { query, regex: true, ...within }));
  }
  const found = readings.flatMap(({ result }) => result.matches);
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
        ?.slice(0, byFile.size > 1 ? most.linesPerFile : most.lines)
        .includes(match),
    )
    .slice(0, most.lines);
  for (const reading of readings) {
    const matches = reading.result.matches.filter((match) => kept.includes(match));
    if (matches.length > 0) briefing.keep({ ...reading, result: { matches } });
  }
  return kept;
}
