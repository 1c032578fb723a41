import type { FindCodeResult } from '../../schemas/find-code';
import type { ContextBuilder } from './context-builder';

const limits = { listed: 6, withCode: 3, linesAfterBest: 20 };

/** Keeps the places that best match a question, with the code of as many of the first as fit. */
export async function keepFoundCode(builder: ContextBuilder, question: string, share: number): Promise<void> {
  const found = await builder.tryFetch<FindCodeResult>('find_code', { question });
  const best = found?.result.results[0];
  if (!found || !best) return;
  const { results: all, nextSkip } = found.result;
  const withCode = (count: number) => ({
    ...found.result,
    results: all.slice(0, limits.listed).map((one, index) => {
      const { path, line, symbol, role } = one;
      return index < count ? one : { path, line, symbol, role };
    }),
    nextSkip: all.length > limits.listed ? limits.listed : nextSkip,
  });
  const versions = Array.from({ length: limits.withCode + 1 }, (_, less) => withCode(limits.withCode - less));
  builder.keep(
    { ...found, result: withCode(limits.withCode) },
    { share, isExtra: true, shorten: (_, roomAfter) => versions.find((one) => roomAfter(one) >= 0) ?? null },
  );
  // A snippet often ends before its function does.
  const rest = { startLine: best.endLine + 1, endLine: best.endLine + limits.linesAfterBest };
  builder.keepLines(await builder.fetchCitedLines(best.citation, rest), share / 2);
}
