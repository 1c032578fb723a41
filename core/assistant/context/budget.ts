import type { DiffHunk, DiffResult } from '../../schemas/reading';

/**
 * Estimates a text's tokens, erring high because endpoints do not share their tokenizers. It counts one token
 * for every four letters of a word, for each digit or punctuation mark, and for every two bytes outside
 * ASCII.
 */
export function estimateTokens(text: string): number {
  const ascii = text.match(/[A-Za-z][a-z]{0,3}| {2,8}|[^ \P{ASCII}]/gu)?.length ?? 0;
  return ascii + Math.ceil(new TextEncoder().encode(text.replace(/\p{ASCII}+/gu, '')).length / 2);
}

/** Returns the tokens that would remain if a result were kept. The number is negative if it does not fit. */
type TokensLeftAfter = (result: object) => number;

/**
 * Returns a shorter result, or `null` if none of it fits. It removes only whole items, together with their
 * citations.
 */
export type Shorten<Result> = (result: Result, roomAfter: TokensLeftAfter) => object | null;

/**
 * Returns the largest count up to `most` that passes, or 0, by binary search. Every count below a passing one
 * must pass too.
 */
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

/** Shortens a result by truncating its lists. Tools put the most important items first. */
export const shortenLists: Shorten<object> = (result, roomAfter) => {
  const cut = (length: number) => ({ ...(withListsCut(result, length) as object), shortened: true });
  const length = largestPassing(longestList, (tried) => roomAfter(cut(tried)) >= 0);
  return length > 0 ? cut(length) : null;
};

/**
 * Shortens a diff. It lists every hunk and includes the text of as many as fit, starting with the preferred
 * files and then the smallest.
 */
export function shortenDiff(preferred: readonly string[] = []): Shorten<DiffResult> {
  const rank = (path: string) => (preferred.includes(path) ? preferred.indexOf(path) : preferred.length);
  const listed = ({ id, heading }: DiffHunk) => ({ id, heading });
  return (diff, roomAfter) => {
    const files = diff.files.toSorted(
      (one, other) => rank(one.path) - rank(other.path) || one.additions - other.additions,
    );
    const whole = new Set<DiffHunk>();
    const shown = () => ({
      ...diff,
      files: files.map((file) => ({
        ...file,
        hunks: file.hunks.map((hunk) => (whole.has(hunk) ? hunk : listed(hunk))),
      })),
      shortened: true,
    });
    let room = roomAfter(shown());
    if (room < 0) return shortenLists({ ...diff, files }, roomAfter) ?? shortenLists(shown(), roomAfter);
    for (const hunk of files.flatMap(({ hunks }) => hunks)) {
      const cost = roomAfter(listed(hunk)) - roomAfter(hunk);
      if (cost > room) continue;
      whole.add(hunk);
      room -= cost;
    }
    return shown();
  };
}
