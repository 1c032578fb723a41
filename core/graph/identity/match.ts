import type { GraphSymbol } from '../graph';
import { isType } from '../queries/symbols';
import { type Evidence, likeness, mayMatch, scoreOf } from './evidence';
import { type Category, categoryOf, Pairs } from './pairs';
import { ReplacedNames } from './replaced-names';
import { Similarity } from './similarity';
import { followTakenNames } from './taken-names';
import { isReviewed, type Version } from './version';

/** The two sides of a change, with each symbol's counterpart on the other. */
export interface Identity {
  before: Version;
  after: Version;
  pairs: Pairs;
}

const mostNamesakes = 30;
const copyLikeness = 0.75;

/** A constructor has its type's name in some languages, and is still itself when that changes. */
function nameOf({ kind, name }: GraphSymbol): string {
  return kind === 'constructor' ? '()' : name;
}

/** Pairs what is left of a name in its place, even if a type has become a variable. */
function pairAcrossKinds({ before, after, pairs }: Identity): void {
  const free = Map.groupBy(
    after.symbols.filter((now) => !pairs.predecessorOf(now)),
    (now) => `${pairs.placeOfNew(now)}\0${now.name}`,
  );
  for (const old of before.symbols.filter((one) => !pairs.successorOf(one))) {
    const now = free.get(`${pairs.placeOfOld(old)}\0${old.name}`)?.shift();
    if (now) pairs.add(old, now);
  }
}

/** Pairs by place and name. Where several share those, as overloads do, the same text or signature decides. */
function pairNamesakes(identity: Identity, similarity?: Similarity): void {
  const { before, after, pairs } = identity;
  const free = Map.groupBy(
    after.symbols.filter((now) => !pairs.predecessorOf(now)),
    (now) => `${pairs.placeOfNew(now)}\0${nameOf(now)}\0${isType(now)}`,
  );
  const rivals = Map.groupBy(
    before.symbols,
    ({ parent, path, container, name }) => `${parent?.id ?? path} ${container} ${name}`,
  );
  for (const olds of rivals.values()) {
    const options = olds.flatMap((old) =>
      (free.get(`${pairs.placeOfOld(old)}\0${nameOf(old)}\0${isType(old)}`) ?? [])
        .slice(0, mostNamesakes * 10)
        .map((now) => {
          const isSame = old.signatureHash === now.signatureHash;
          const rank =
            2 * Number(isSame) +
            Number(old.bodyHash === now.bodyHash) +
            (similarity?.between(old, now).both ?? 0);
          return { old, now, rank, isSure: isSame || similarity !== undefined };
        }),
    );
    for (const { old, now, isSure } of options.sort((one, other) => other.rank - one.rank)) {
      if ((isSure || options.length === 1) && !pairs.successorOf(old) && !pairs.predecessorOf(now))
        pairs.add(old, now);
    }
  }
}

/** Pairs the leftover symbols of one category, the best supported first. */
function pairByEvidence(evidence: Evidence, category: Category): void {
  const { before, after, pairs, similarity, replaced } = evidence;
  const free = after.symbols.filter((now) => !pairs.predecessorOf(now) && categoryOf(now) === category);
  const [named, placed] = [
    Map.groupBy(free, ({ name }) => name),
    Map.groupBy(free, (now) => pairs.placeOfNew(now)),
  ];
  const options = before.symbols
    .filter((old) => !pairs.successorOf(old) && categoryOf(old) === category)
    .flatMap((old) => {
      const candidates = new Set([
        ...similarity.candidatesFor(old, (now) => !pairs.predecessorOf(now) && mayMatch(old, now)),
        ...[old.name, ...replaced.replacementsOf(old.name)].flatMap(
          (name) => named.get(name)?.slice(0, mostNamesakes) ?? [],
        ),
        ...(placed.get(pairs.placeOfOld(old) ?? '')?.slice(0, mostNamesakes) ?? []),
      ]);
      return (
        [...candidates]
          .filter((now) => mayMatch(old, now))
          .map((now) => ({ old, now, score: scoreOf(evidence, old, now) }))
          .filter(({ score }) => score >= 1)
          // Among candidates that are all credible, the code counts for more than the name.
          .map(({ now, score }) => ({ old, now, rank: score + 2 * likeness(evidence, old, now) }))
      );
    });
  for (const { old, now } of options.sort((one, other) => other.rank - one.rank)) {
    if (pairs.successorOf(old) || pairs.predecessorOf(now)) continue;
    // A member of a function or type that has just been paired stays with it.
    const isCarried = (symbol: GraphSymbol, side: Version, holder: GraphSymbol | undefined) =>
      holder && side.membersOf(holder).some(({ name }) => name === symbol.name);
    const staysBehind = !pairs.isInPlace(old, now) && isCarried(old, after, pairs.successorOf(old.parent));
    if (!staysBehind || old.name === now.name || !isReviewed(old)) pairs.add(old, now);
  }
}

/** Finds the duplicates that were joined into a moved symbol, and the copies that were made of one. */
function pairCopies(evidence: Evidence): void {
  const { before, after, pairs } = evidence;
  const moves = Map.groupBy(
    pairs.entries().filter(([old, now]) => old.name === now.name && !pairs.isInPlace(old, now)),
    ([{ name }]) => name,
  );
  const isCopy = ([old, now]: [GraphSymbol, GraphSymbol]) =>
    mayMatch(old, now) && !isType(old) && likeness(evidence, old, now) >= copyLikeness;
  for (const old of before.symbols.filter((one) => !pairs.successorOf(one))) {
    const pair = moves
      .get(old.name)
      ?.map(([, now]): [GraphSymbol, GraphSymbol] => [old, now])
      .find(isCopy);
    if (pair) pairs.copies.push(pair);
  }
  for (const now of after.symbols.filter((one) => !pairs.predecessorOf(one))) {
    const pair = moves
      .get(now.name)
      ?.map(([old]): [GraphSymbol, GraphSymbol] => [old, now])
      .find(isCopy);
    if (pair) pairs.copies.push(pair);
  }
}

/**
 * Matches the symbols of two versions of some files: first by place and name, and then by their bodies and by how
 * their uses changed. `newPaths` has the new path of each renamed file.
 */
export async function matchSymbols(
  before: Version,
  after: Version,
  newPaths: ReadonlyMap<string, string>,
  signal?: AbortSignal,
): Promise<Identity> {
  const pairs = new Pairs(newPaths);
  const identity = { before, after, pairs };
  pairNamesakes(identity);
  const isUnchanged = ([old, now]: [GraphSymbol, GraphSymbol]) => before.textOf(old) === after.textOf(now);
  const unchanged = new Set(pairs.entries().filter(isUnchanged).flat());
  await before.readTokens(unchanged, signal);
  await after.readTokens(unchanged, signal);
  const isFree = (symbol: GraphSymbol) => !pairs.successorOf(symbol) && !pairs.predecessorOf(symbol);
  if (!after.symbols.some(isFree)) return identity;

  const [olds = [], news = []] = [before, after].map(({ symbols }) =>
    symbols.filter((one) => !unchanged.has(one)),
  );
  const evidence = {
    ...identity,
    similarity: new Similarity(before, after, olds, news),
    replaced: new ReplacedNames(),
  };
  const compared = new Set(unchanged);
  const readUses = () => {
    for (const [old, now] of pairs.entries().filter(([one]) => !compared.has(one) && isReviewed(one))) {
      compared.add(old);
      evidence.replaced.add(before.ownTokensOf(old), after.ownTokensOf(now));
    }
  };
  for (const path of before.paths)
    evidence.replaced.add(before.ownTokensOf(path), after.ownTokensOf(newPaths.get(path) ?? path));
  followTakenNames(
    evidence,
    pairs.entries().filter(([old]) => !unchanged.has(old)),
  );
  pairNamesakes(identity, evidence.similarity);
  // Each round pairs more code, whose uses are evidence for the next.
  for (const categories of [
    ['type', 'function'],
    ['type', 'function', 'value'],
  ] as const) {
    for (const category of categories) {
      signal?.throwIfAborted();
      readUses();
      pairByEvidence(evidence, category);
      pairNamesakes(identity, evidence.similarity);
    }
  }
  pairAcrossKinds(identity);
  pairCopies(evidence);
  return identity;
}
