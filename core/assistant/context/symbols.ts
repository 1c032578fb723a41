import type { LineRange } from '../../schemas/citation';
import { type FoundSymbol, fullName, type Place, type ReachingTest, type Site } from '../../schemas/graph';
import type { Message } from '../../schemas/message';
import { widened } from '../subject';
import type { Briefing, Reading } from './context-builder';

export interface FoundSymbols {
  symbols: (FoundSymbol & { signature: string })[];
}

export interface Calls {
  definitions: FoundSymbol[];
  calls: Site[];
  totalCalls: number;
  note?: Message;
}

const most = { namesakes: 3, definitionLines: 80, callers: 8, tests: 3, usesRead: 2 };
const linesAroundUse = 4;

/** The symbols with exactly this name, or `null`. */
export async function symbolsNamed(briefing: Briefing, name: string, path?: string) {
  const reading = await briefing.glance<FoundSymbols>('find_symbol', { query: name, path });
  const ending = `.${name.replaceAll('::', '.')}`;
  const symbols = reading?.result.symbols.filter((symbol) => `.${fullName(symbol)}`.endsWith(ending)) ?? [];
  const result = { symbols: symbols.slice(0, most.namesakes), total: symbols.length };
  return reading && symbols.length > 0 ? { ...reading, result } : null;
}

/** A declaration ends at the first later line that is indented no deeper, or just before it. */
function lengthOfDeclaration(text: string): number {
  const lines = text.split('\n');
  const depth = lines[0]?.search(/\S/) ?? 0;
  const end = lines.findIndex(
    (line, index) => index > 0 && /^\s*[^\s){]/.test(line) && line.search(/\S/) <= depth,
  );
  if (end < 0) return lines.length;
  return /^\s*(?:[}\]]|end\b)/.test(lines[end] ?? '') ? end + 1 : end;
}

export async function keepDefinition(briefing: Briefing, symbol: Place & Partial<LineRange>, share: number) {
  const { line, startLine = line } = symbol;
  const longest = { startLine, endLine: startLine + most.definitionLines - 1 };
  const length = symbol.endLine
    ? symbol.endLine - startLine + 1
    : lengthOfDeclaration((await briefing.linesOf(symbol.citation, longest))?.result.text ?? '');
  const endLine = Math.min(startLine + length - 1, longest.endLine);
  await briefing.keepLines(await briefing.linesOf(symbol.citation, { startLine, endLine }), share);
}

/** Keeps the lines around some calls or tests. */
export async function keepUses(briefing: Briefing, uses: readonly Place[], share: number): Promise<void> {
  for (const use of uses) {
    const range = widened({ startLine: use.line, endLine: use.line }, linesAroundUse);
    await briefing.keepLines(await briefing.linesOf(use.citation, range), share);
  }
}

export function symbolArguments(symbol: Pick<FoundSymbol, 'name' | 'container' | 'path' | 'line'>) {
  return { symbol: fullName(symbol), path: symbol.path, line: symbol.line };
}

/** Keeps a symbol's definition, its callers, and the tests that reach it. */
async function keepSymbol(briefing: Briefing, symbol: FoundSymbol, share: number): Promise<void> {
  await keepDefinition(briefing, symbol, share / 2);
  const callers = await briefing.glance<Calls>('get_callers', symbolArguments(symbol));
  if (!callers) return;
  const { calls, totalCalls, note } = callers.result;
  briefing.keep(
    { ...callers, result: { calls: calls.slice(0, most.callers), totalCalls, note } },
    { share: share / 3 },
  );
  const impact = await briefing.glance<{ tests: ReachingTest[]; totals: object }>(
    'get_impact',
    symbolArguments(symbol),
  );
  const tests = impact?.result.tests.slice(0, most.tests) ?? [];
  briefing.keep(impact && { ...impact, result: { tests, totals: impact.result.totals } }, {
    share: share / 4,
  });
  await keepUses(briefing, [...calls.slice(0, most.usesRead), ...tests.slice(0, 1)], share / 4);
}

/** Keeps some symbols that a question speaks of, each within an equal part of `share`. */
export async function keepSymbols(briefing: Briefing, reading: Reading<FoundSymbols>, share: number) {
  const { symbols } = reading.result;
  briefing.keep(reading, { share });
  for (const symbol of symbols) await keepSymbol(briefing, symbol, share / symbols.length);
}
