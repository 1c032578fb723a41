import type { GraphSymbol, UseSite } from '../graph';
import type { SourceText } from '../syntax/source-text';
import { findDifferences } from './align';
import type { Identity } from './match';
import type { Token } from './tokens';

/** The first and last line of a run of lines. */
export type LineRange = [first: number, last: number];

/** How the tokens of a symbol or a file differ, once formatting and the uses of renamed symbols are set aside. */
export interface Edits {
  /** The tokens that were taken out, and those that were put in. */
  removed: Token[];
  added: Token[];
  /** The renamed symbols that it follows. */
  follows: Set<GraphSymbol>;
}

/** Finds the uses of a symbol on the old or the new side. */
export type UseFinder = (side: 'before' | 'after', symbol: GraphSymbol) => readonly UseSite[];

/** Compares tokens. A changed name is mechanical only if it refers to the same renamed symbol on both sides. */
export class EditFinder {
  /** For each side, the renamed symbols that are named at each `path` and offset. */
  readonly #named = { before: new Map<string, GraphSymbol[]>(), after: new Map<string, GraphSymbol[]>() };

  constructor(
    readonly identity: Identity,
    findUses: UseFinder,
  ) {
    for (const [old, now] of identity.pairs.entries().filter(([one, other]) => one.name !== other.name)) {
      for (const [side, symbol] of [
        ['before', old],
        ['after', now],
      ] as const) {
        for (const { path, line, column } of [symbol, ...findUses(side, symbol)]) {
          const key = `${path} ${identity[side].sourceOf(path)?.offsetAt(line, column)}`;
          this.#named[side].set(key, [...(this.#named[side].get(key) ?? []), now]);
        }
      }
    }
  }

  /** `paths` are those of the old and the new tokens. */
  between(old: readonly Token[], now: readonly Token[], [oldPath, path]: [string, string]): Edits {
    const edits: Edits = { removed: [], added: [], follows: new Set() };
    const renamedAt = (gone: Token, come: Token) => {
      const formerly =
        gone.shape === come.shape ? this.#named.before.get(`${oldPath} ${gone.start}`) : undefined;
      return (
        formerly &&
        this.#named.after.get(`${path} ${come.start}`)?.find((symbol) => formerly.includes(symbol))
      );
    };
    for (const run of findDifferences(old, now, ({ shape, text }) => shape + text)) {
      const [gone, come] = [new Set(run.old), new Set(run.now)];
      for (const token of run.old.filter(({ kind }) => kind === 'name')) {
        // In a run that is edited anyway, only a name in the same position is set aside.
        const other = run.now[run.old.length === run.now.length ? run.old.indexOf(token) : -1];
        const renamed = other && renamedAt(token, other);
        if (!renamed) continue;
        edits.follows.add(renamed);
        gone.delete(token);
        come.delete(other);
      }
      edits.removed = edits.removed.concat([...gone]);
      edits.added = edits.added.concat([...come]);
    }
    return edits;
  }
}

export function changesCode({ removed, added }: Edits): boolean {
  return [removed, added].some((tokens) => tokens.some(({ kind }) => kind !== 'comment'));
}

/** The lines that these tokens are on. */
export function linesOf(
  source: SourceText | undefined,
  tokens: readonly Pick<Token, 'start' | 'end'>[],
): LineRange[] {
  const ranges: LineRange[] = [];
  for (const { start, end } of source ? tokens : []) {
    const [first = 0, last = 0] = [start, end - 1].map((offset) => source?.lineOf(offset));
    const previous = ranges.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else ranges.push([first, last]);
  }
  return ranges;
}
