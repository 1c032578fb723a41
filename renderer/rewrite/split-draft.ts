import type { SplitPart } from '../../core/schemas/operation';
import type { DiffLine } from '../diff/lines/layout';

/** The part that a whole file goes to, or that of each of its changed lines, by `lineKey`. Parts count from 0. */
type Share = number | ReadonlyMap<string, number>;

/** How a commit is to be split. */
export interface SplitDraft {
  /** Oldest first. */
  messages: readonly string[];
  shares: ReadonlyMap<string, Share>;
}

export function lineKey({ kind, oldNumber, newNumber }: DiffLine): string {
  return kind === 'removed' ? `-${oldNumber}` : `+${newNumber}`;
}

/** Starts from a suggestion. If that keeps the commit whole, an empty second part is added. */
export function draftOf(parts: readonly SplitPart[]): SplitDraft {
  const shares = new Map<string, number | Map<string, number>>();
  for (const [part, { paths = [], lines = [] }] of parts.entries()) {
    for (const path of paths) shares.set(path, part);
    for (const { path, removed, added } of lines) {
      const known = shares.get(path);
      const own = known instanceof Map ? known : new Map<string, number>();
      for (const key of [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)])
        own.set(key, part);
      shares.set(path, own);
    }
  }
  return {
    messages: Array.from({ length: Math.max(2, parts.length) }, (_, part) => parts[part]?.message ?? ''),
    shares,
  };
}

/** Lists the parts that have some of these lines or, with none given, some of the file. */
export function partsOf({ shares, messages }: SplitDraft, path: string, keys?: readonly string[]): number[] {
  const share = shares.get(path) ?? messages.length - 1;
  if (typeof share === 'number') return [share];
  const parts = keys?.map((key) => share.get(key) ?? messages.length - 1) ?? share.values();
  return [...new Set(parts)].sort((one, other) => one - other);
}

/** Sends a file to a part, or only the `picked` ones of `all` its changed lines. One past the last part adds a part. */
export function assign(
  draft: SplitDraft,
  part: number,
  path: string,
  lines?: { picked: ReadonlySet<string>; all: readonly string[] },
): SplitDraft {
  const each = new Map(
    lines?.all.map((key) => [key, lines.picked.has(key) ? part : (partsOf(draft, path, [key])[0] ?? part)]),
  );
  const isWhole = each.values().every((one) => one === part);
  return {
    messages: part < draft.messages.length ? draft.messages : [...draft.messages, ''],
    shares: new Map(draft.shares).set(path, isWhole ? part : each),
  };
}

/** Exchanges a part with the one before it. */
export function moveEarlier({ messages, shares }: SplitDraft, part: number): SplitDraft {
  const swap = (one: number) => (one === part ? part - 1 : one === part - 1 ? part : one);
  const swapIn = (share: Share) =>
    typeof share === 'number' ? swap(share) : new Map(share.entries().map(([key, one]) => [key, swap(one)]));
  return {
    messages: messages.map((_, one) => messages[swap(one)] ?? ''),
    shares: new Map(shares.entries().map(([path, share]) => [path, swapIn(share)])),
  };
}

/** Returns each part as a split takes it, or `null` for one that has no changes. */
export function commitsOf({ messages, shares }: SplitDraft): (SplitPart | null)[] {
  return messages.map((message, part) => {
    const paths = [...shares].flatMap(([path, share]) => (share === part ? path : []));
    const lines = [...shares].flatMap(([path, share]) => {
      const keys =
        typeof share === 'number' ? [] : [...share.keys()].filter((key) => share.get(key) === part);
      const numbersOf = (sign: string) =>
        keys.filter((key) => key.startsWith(sign)).map((key) => Number(key.slice(1)));
      return keys.length > 0 ? { path, removed: numbersOf('-'), added: numbersOf('+') } : [];
    });
    return paths.length + lines.length > 0 ? { message, paths, lines } : null;
  });
}
