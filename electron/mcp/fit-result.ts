import { objectIdSchema } from '../../core/schemas/git';
import { mostResultCharacters } from '../../core/schemas/reading';
import { cutAt } from '../../core/schemas/text';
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

function longestList(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  return typeof value === 'object' && value ? Math.max(0, ...Object.values(value).map(longestList)) : 0;
}

/** A text may keep this many characters for each item that a list may keep. */
const charactersPerItem = 200;

/**
 * Keeps the first `count` items of each list, and of each table by commit id, and the start of each long text.
 * `shortened` gives their full lengths, the greatest where a path with `[]` stands for several.
 */
function shorten(whole: ToolResult, count: number): ToolResult {
  const shortened: Record<string, number> = {};
  function noteIfOver(path: string, length: number, most: number): void {
    if (length > most) shortened[path] = Math.max(length, shortened[path] ?? 0);
  }
  function cut(value: unknown, path: string): unknown {
    if (typeof value === 'string') {
      noteIfOver(path, value.length, count * charactersPerItem);
      return cutAt(value, count * charactersPerItem);
    }
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value);
    const isList = Array.isArray(value) || entries.every(([key]) => objectIdSchema.safeParse(key).success);
    if (!isList)
      return Object.fromEntries(
        entries.map(([key, field]) => [key, cut(field, path ? `${path}.${key}` : key)]),
      );
    noteIfOver(path, entries.length, count);
    const kept = entries.slice(0, count).map(([key, item]) => [key, cut(item, `${path}[]`)]);
    return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  }
  return { ...(cut(whole, '') as ToolResult), shortened };
}

/**
 * Makes a result fit what clients pass on to their model. A page ends earlier, and the next one starts there.
 * Anything that is still too large is shortened, and says so.
 */
export function fitResult({ endPage }: Pick<Tool, 'endPage'>, skip: number, result: ToolResult): ToolResult {
  if (sizeOf(result) <= clientLimit) return result;
  const page = endPage
    ? largestThatFits(longestList(result), (count) => endPage(result, count, skip))
    : result;
  return sizeOf(page) <= clientLimit ? page : largestThatFits(clientLimit, (count) => shorten(page, count));
}
