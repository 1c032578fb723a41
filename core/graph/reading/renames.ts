import type { GraphSymbol } from '../graph';
import { findDifferences } from '../identity/align';
import type { Identity } from '../identity/match';
import type { Version } from '../identity/version';
import type { Compared } from '../review/compare';
import type { Side } from '../review/side';
import type { CodeLines, PlacedToken } from './code-lines';
import type { RenameCheck } from './segments';

/** In `{ total }` the name is also a key, which a rename changes for everyone who reads it. */
const shorthandHolder = /^object(?:_pattern)?$|shorthand|anonymous_object/;

function targetsOf({ graph }: Side, { source }: CodeLines, { text, start }: PlacedToken) {
  return graph
    .usesNamedIn(source.path, text)
    .uses.filter(({ line, column }) => source.offsetAt(line, column) === start)
    .filter(({ confidence, to }) => confidence === 'certain' && to.name === text)
    .map(({ to }) => to);
}

/** With less of its code kept, a symbol may have been replaced, and each use of the new one is a real edit. */
const leastKeptShare = 0.7;
const keptShares = new WeakMap<Identity, Map<GraphSymbol, number>>();

/** How much of a symbol's code is the same on both sides, apart from its name. */
function keptShareOf(identity: Identity, old: GraphSymbol, now: GraphSymbol): number {
  const known = keptShares.get(identity) ?? new Map<GraphSymbol, number>();
  keptShares.set(identity, known);
  if (!known.has(old)) {
    const wordsOf = (version: Version, symbol: GraphSymbol) =>
      version
        .allTokensOf(symbol)
        .filter(({ kind, text }) => (kind === 'name' || kind === 'literal') && text !== symbol.name);
    const [olds, news] = [wordsOf(identity.before, old), wordsOf(identity.after, now)];
    const changed = findDifferences(olds, news, ({ text }) => text).flatMap((run) => [
      ...run.old,
      ...run.now,
    ]);
    known.set(old, 1 - changed.length / Math.max(1, olds.length + news.length));
  }
  return known.get(old) ?? 0;
}

/** Accepts a changed name only where both sides are certain uses of one symbol. Its declaration is always read. */
export function renameCheck(compared: Compared, old: CodeLines, now: CodeLines): RenameCheck {
  const { before, after, identity } = compared;
  return (gone, come) => {
    if (gone.kind !== 'name' || shorthandHolder.test(gone.ancestors.at(-1) ?? '')) return false;
    return targetsOf(before, old, gone).some((symbol) => {
      const successor = identity.pairs.successorOf(symbol);
      return (
        !!successor &&
        targetsOf(after, now, come).includes(successor) &&
        keptShareOf(identity, symbol, successor) >= leastKeptShare
      );
    });
  };
}
