/* A name can pass from one symbol to another: `a` becomes `b` while `c` becomes `a`, or `a` stays as an alias of `b`. */
import type { GraphSymbol } from '../graph';
import { type Evidence, headLikeness, likeness, mayMatch } from './evidence';
import { categoryOf } from './pairs';
import type { Version } from './version';

type Pair = [old: GraphSymbol, now: GraphSymbol];

/** Another symbol has to be this much more alike than the one that kept the name. */
const margin = { usual: 0.25, withBothSides: 0.1 };
const nearlySame = 0.9;
const smallestSize = 4;

function mentions(version: Version, symbol: GraphSymbol, { name }: GraphSymbol): boolean {
  return version.allTokensOf(symbol).some(({ text }) => text === name);
}

/** Whether a symbol is now only another name for the one that took over its code. */
function isAliasOf({ after }: Evidence, now: GraphSymbol, heir: GraphSymbol): boolean {
  const members = after
    .membersOf(now)
    .filter(({ kind, name }) => kind !== 'constructor' && !name.startsWith('__'));
  return categoryOf(now) !== 'function' && members.length === 0 && mentions(after, now, heir);
}

/** Returns the pairs that explain the change better than a symbol and its namesake do, if there are any. */
function findBetterPairs(
  evidence: Evidence,
  [old, now]: Pair,
  heirs: GraphSymbol[],
  takers: GraphSymbol[],
): Pair[] {
  const { before, after, pairs, similarity } = evidence;
  const own = likeness(evidence, old, now);
  const best = (options: Pair[]) =>
    options
      .filter(([one, other]) => mayMatch(one, other) && similarity.sizeOf(one) >= smallestSize)
      .map((pair) => ({ pair, alike: likeness(evidence, ...pair) }))
      .filter(({ alike }) => alike >= Math.max(0.55, own + margin.withBothSides))
      .sort((one, other) => other.alike - one.alike)[0];
  const heir = best(heirs.map((other) => [old, other]));
  const taker = best(takers.map((other) => [other, now]));
  if (heir && taker && Math.min(heir.alike, taker.alike) >= Math.min(0.85, own + 2 * margin.usual))
    return [heir.pair, taker.pair];
  const only = heir && heir.alike >= (taker?.alike ?? 0) ? heir : taker;
  if (!only || only.alike < own + margin.usual) return [];
  if (heir && only === heir && isAliasOf(evidence, now, heir.pair[1])) return [heir.pair];
  if (!pairs.isInPlace(...only.pair)) return [];
  if (categoryOf(old) === 'type') return only.alike >= 0.95 && own < 0.5 ? [only.pair] : [];
  // If one calls the other, it is an extraction or an inlining, unless the parameters went with the code.
  const isCalled = only === heir ? mentions(after, now, only.pair[1]) : mentions(before, old, only.pair[0]);
  const keepsHead = headLikeness(...only.pair) > headLikeness(old, now) + margin.usual;
  return keepsHead || (!isCalled && only.alike >= nearlySame) ? [only.pair] : [];
}

/** Pairs again those of the `edited` namesakes whose name has passed to another symbol. */
export function followTakenNames(evidence: Evidence, edited: readonly Pair[]): void {
  const { before, pairs, similarity } = evidence;
  const doubtful = edited.filter(
    (pair) => categoryOf(pair[0]) !== 'value' && likeness(evidence, ...pair) < 1 - margin.withBothSides,
  );
  const open = new Set(doubtful.flat());
  const isOpen = (symbol: GraphSymbol) =>
    open.has(symbol) || !(pairs.successorOf(symbol) ?? pairs.predecessorOf(symbol));
  const candidates = before.symbols
    .filter((old) => isOpen(old) && categoryOf(old) !== 'value')
    .flatMap((old) =>
      similarity
        .candidatesFor(old, (now) => isOpen(now) && now !== pairs.successorOf(old))
        .map((now) => ({ old, now })),
    );
  const [byOld, byNew] = [
    Map.groupBy(candidates, ({ old }) => old),
    Map.groupBy(candidates, ({ now }) => now),
  ];
  const better = doubtful.flatMap((pair) =>
    findBetterPairs(
      evidence,
      pair,
      byOld.get(pair[0])?.map(({ now }) => now) ?? [],
      byNew.get(pair[1])?.map(({ old }) => old) ?? [],
    ),
  );
  const release = (old: GraphSymbol | undefined) => {
    if (!old) return;
    pairs.remove(old);
    for (const member of before.membersOf(old)) release(member);
  };
  const settled = new Set<GraphSymbol>();
  for (const [old, now] of better.sort(
    (one, other) => likeness(evidence, ...other) - likeness(evidence, ...one),
  )) {
    if (settled.has(old) || settled.has(now)) continue;
    release(old);
    release(pairs.predecessorOf(now));
    pairs.add(old, now);
    settled.add(old).add(now);
  }
}
