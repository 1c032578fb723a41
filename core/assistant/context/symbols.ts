import type { LineRange } from '../../schemas/citation';
import {
  type CallSite,
  type CodeLocation,
  fullName,
  type Impact,
  type SymbolInfo,
} from '../../schemas/graph';
import type { Message } from '../../schemas/message';
import { firstOfLists } from '../results/shorten';
import { widened } from '../subject';
import type { ContextBuilder, FetchedResult } from './context-builder';

export interface FindSymbolResult {
  symbols: (SymbolInfo & { signature: string })[];
}

export interface CallsResult {
  definitions: SymbolInfo[];
  calls: CallSite[];
  references: CallSite[];
  totalCalls: number;
  note?: Message;
}

const limits = { sameNamed: 3, definitionLines: 80, callers: 8, tests: 3, usesRead: 2 };
const linesAroundUse = 3;

/** Finds the symbols with exactly this name, or returns `null`. */
export async function symbolsNamed(builder: ContextBuilder, name: string, path?: string) {
  const fetched = await builder.tryFetch<FindSymbolResult>('find_symbol', { query: name, path });
  const ending = `.${name.replaceAll('::', '.')}`;
  const symbols = fetched?.result.symbols.filter((symbol) => `.${fullName(symbol)}`.endsWith(ending)) ?? [];
  const result = firstOfLists({ symbols }, limits.sameNamed);
  return fetched && symbols.length > 0 ? { ...fetched, result } : null;
}

/**
 * Estimates a declaration's length in lines. It ends at or just before the next line that is not indented
 * more deeply.
 */
function lengthOfDeclaration(text: string): number {
  const lines = text.split('\n');
  const depth = lines[0]?.search(/\S/) ?? 0;
  const end = lines.findIndex(
    (line, index) => index > 0 && /^\s*[^\s){]/.test(line) && line.search(/\S/) <= depth,
  );
  if (end < 0) return lines.length;
  return /^\s*(?:[}\]]|end\b)/.test(lines[end] ?? '') ? end + 1 : end;
}

export async function keepDefinition(
  builder: ContextBuilder,
  symbol: CodeLocation & Partial<LineRange>,
  share: number,
) {
  const { line, startLine = line } = symbol;
  const longest = { startLine, endLine: startLine + limits.definitionLines - 1 };
  const length = symbol.endLine
    ? symbol.endLine - startLine + 1
    : lengthOfDeclaration((await builder.fetchCitedLines(symbol.citation, longest))?.result.text ?? '');
  const endLine = Math.min(startLine + length - 1, longest.endLine);
  builder.keepLines(await builder.fetchCitedLines(symbol.citation, { startLine, endLine }), share);
}

/** Keeps the lines around some calls or tests. */
export async function keepUses(
  builder: ContextBuilder,
  uses: readonly CodeLocation[],
  share: number,
): Promise<void> {
  for (const use of uses) {
    const range = widened({ startLine: use.line, endLine: use.line }, linesAroundUse);
    builder.keepLines(await builder.fetchCitedLines(use.citation, range), share);
  }
}

export function symbolArguments(symbol: Pick<SymbolInfo, 'name' | 'container' | 'path' | 'line'>) {
  return { symbol: fullName(symbol), path: symbol.path, line: symbol.line };
}

/** Keeps a symbol's definition, its callers, and the tests that reach it. */
async function keepSymbol(builder: ContextBuilder, symbol: SymbolInfo, share: number): Promise<void> {
  await keepDefinition(builder, symbol, share / 2);
  const callers = await builder.tryFetch<CallsResult>('get_callers', symbolArguments(symbol));
  if (!callers) return;
  builder.keep({ ...callers, result: firstOfLists(callers.result, limits.callers) }, { share: share / 3 });
  const impact = await builder.tryFetch<Impact>('get_impact', symbolArguments(symbol));
  if (impact) {
    const { tests, totals, tested, why } = impact.result;
    const result = firstOfLists({ tests, tested, why, totals }, limits.tests);
    builder.keep({ ...impact, result }, { share: share / 4 });
  }
  const { calls, references } = callers.result;
  const uses = [...calls, ...references].slice(0, limits.usesRead);
  await keepUses(builder, [...uses, ...(impact?.result.tests.slice(0, 1) ?? [])], share / 4);
}

/** Keeps the symbols that a question names, giving each an equal part of `share`. */
export async function keepSymbols(
  builder: ContextBuilder,
  fetched: FetchedResult<FindSymbolResult>,
  share: number,
) {
  const { symbols } = fetched.result;
  builder.keep(fetched, { share });
  for (const symbol of symbols) await keepSymbol(builder, symbol, share / symbols.length);
}
