import type { DiffHunk, DiffResult } from '../../schemas/reading';

/**
 * No endpoint shares its tokenizer, so this leans high: a token for every four letters of a word, for each
 * digit and each sign, and for every two bytes of anything outside ASCII.
 */
export function estimateTokens(text: string): number {
  const ascii = text.match(/[A-Za-z][a-z]{0,3}| {2,8}|[^ \P{ASCII}]/gu)?.length ?? 0;
  return ascii + Math.ceil(new TextEncoder().encode(text.replace(/\p{ASCII}+/gu, '')).length / 2);
}

/** The tokens that would be left if this were kept: below zero if it does not fit. */
type RoomAfter = (result: object) => number;

/** Gives less of a result, or `null` if none of it fits. Only whole items go, each with its citation. */
export type Shorten<Result> = (result: Result, roomAfter: RoomAfter) => object | null;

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
export const shortenLists: Shorten<object> = (result, roomAfter) => {
  const cut = (length: number) => ({ ...(withListsCut(result, length) as object), shortened: true });
  const length = largestPassing(longestList, (tried) => roomAfter(cut(tried)) >= 0);
  return length > 0 ? cut(length) : null;
};

/** Lists every hunk, then gives the lines of as many as fit: the preferred files' first, then small files'. */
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
