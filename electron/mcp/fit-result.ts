import { mostResultCharacters } from '../../core/schemas/reading';
import type { ToolResult } from '../../core/schemas/tool';
import type { Tool } from '../../core/tools/tool';

/** Gemini CLI cuts a longer result, and Claude Code moves one of 50,000 characters to a file. */
export const clientLimit = 40_000;

const sizeOf = (value: unknown) => JSON.stringify(value).length;

/** Returns the largest count, up to `most`, whose result fits. If none does, it returns the result for one. */
function largestThatFits(most: number, resultFor: (count: number) => ToolResult): ToolResult {
  let [low, high] = [1, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (sizeOf(resultFor(middle)) <= mostResultCharacters) low = middle;
    else high = middle - 1;
  }
  return resultFor(low);
}

/** Yields each list and each text inside a value, with its path and a function that replaces it. */
function* partsOf(
  value: unknown,
  path: string[] = [],
): Generator<{ path: string; part: string | unknown[]; replace(part: unknown): void }> {
  if (typeof value !== 'object' || value === null) return;
  for (const [key, part] of Object.entries(value)) {
    const replace = (shorter: unknown) => Object.assign(value, { [key]: shorter });
    if (typeof part === 'string' || Array.isArray(part))
      yield { path: [...path, key].join('.'), part, replace };
    yield* partsOf(part, [...path, key]);
  }
}

/** Halves the largest list or text until the result fits. `shortened` gives the full length of each. */
function shorten(whole: ToolResult): ToolResult {
  const [result, shortened] = [structuredClone(whole), {} as Record<string, number>];
  while (sizeOf({ ...result, shortened }) > clientLimit) {
    const parts = [...partsOf(result)].filter(({ part }) => part.length > 1);
    // What halving would save, so that a short list is not cut for the sake of its first item.
    const saving = ({ part }: (typeof parts)[number]) => sizeOf(part.slice(Math.ceil(part.length / 2)));
    const [largest] = parts.map((one) => ({ ...one, saves: saving(one) })).sort((a, b) => b.saves - a.saves);
    if (!largest) break;
    const { path, part, replace } = largest;
    const half = part.slice(0, Math.ceil(part.length / 2));
    shortened[path] ??= part.length;
    replace(typeof half === 'string' ? half.toWellFormed() : half);
  }
  return { ...result, shortened };
}

/**
 * Makes a result fit what clients pass on to their model. A page ends earlier, and the next one starts there.
 * Anything that is still too large is shortened, and says so.
 */
export function fitResult({ endPage }: Pick<Tool, 'endPage'>, skip: number, result: ToolResult): ToolResult {
  if (sizeOf(result) <= clientLimit) return result;
  const most = Math.max(...Object.values(result).map((field) => (Array.isArray(field) ? field.length : 0)));
  const page = endPage ? largestThatFits(most, (count) => endPage(result, count, skip)) : result;
  return sizeOf(page) <= clientLimit ? page : shorten(page);
}
