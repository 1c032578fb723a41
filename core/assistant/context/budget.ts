import type { DiffResult } from '../../schemas/reading';

/**
 * No endpoint shares its tokenizer, so this leans high: a token for every four letters of a word, for each
 * digit and each sign, and for every two bytes of anything outside ASCII.
 */
export function estimateTokens(text: string): number {
  const ascii = text.match(/[A-Za-z][a-z]{0,3}| {2,8}|[^ \P{ASCII}]/gu)?.length ?? 0;
  return ascii + Math.ceil(new TextEncoder().encode(text.replace(/\p{ASCII}+/gu, '')).length / 2);
}

export type Fits = (result: object) => boolean;

/** Gives less of a result, or `null` if none of it fits. Only whole items go, each with its citation. */
export type Shorten<Result> = (result: Result, fits: Fits) => object | null;

/** The largest count up to `most` that passes, given that every smaller one passes too; 0 if none does. */
function largestPassing(most: number, passes: (count: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (passes(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

const longestList = 500;
const longestInnerList = 3;

function withListsCut(value: unknown, length: number): unknown {
  if (Array.isArray(value)) {
    return value.slice(0, length).map((item) => withListsCut(item, Math.min(length, longestInnerList)));
  }
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, withListsCut(part, length)]));
}

/** Tools list the most important first, so each list keeps its start. */
export const shortenLists: Shorten<object> = (result, fits) => {
  const cut = (length: number) => ({ ...(withListsCut(result, length) as object), shortened: true });
  const length = largestPassing(longestList, (tried) => fits(cut(tried)));
  return length > 0 ? cut(length) : null;
};

/** Lists every hunk, then gives the lines of as many as fit: the preferred files' first, then small files'. */
export function shortenDiff(preferred: readonly string[] = []): Shorten<DiffResult> {
  return (diff, fits) => {
    const rank = (path: string) => (preferred.includes(path) ? preferred.indexOf(path) : preferred.length);
    const wanted = diff.files
      .toSorted((one, other) => rank(one.path) - rank(other.path) || one.additions - other.additions)
      .flatMap(({ hunks }) => hunks);
    const whole = new Set<object>();
    const shown = () => ({
      ...diff,
      files: diff.files.map((file) => ({
        ...file,
        hunks: file.hunks.map((hunk) => (whole.has(hunk) ? hunk : { id: hunk.id, heading: hunk.heading })),
      })),
      shortened: true,
    });
    if (!fits(shown())) return shortenLists(diff, fits) ?? shortenLists(shown(), fits);
    for (const hunk of wanted) if (whole.add(hunk) && !fits(shown())) whole.delete(hunk);
    return shown();
  };
}
