import type { GraphSymbol } from '../graph';
import { fileTypeOf } from '../parse/file-type';
import { categoryOf, type Pairs } from './pairs';
import type { ReplacedNames } from './replaced-names';
import { dice, nameSimilarity, partsOfName, type Similarity } from './similarity';
import { isReviewed, type Version } from './version';

/** Everything that is known about a change while its symbols are being matched. */
export interface Evidence {
  before: Version;
  after: Version;
  pairs: Pairs;
  similarity: Similarity;
  replaced: ReplacedNames;
}

/** A body with this many words is large enough that a close likeness is no coincidence. */
const tellingSize = 14;
const receivers = new Set(['self', 'cls']);

export function mayMatch(old: GraphSymbol, now: GraphSymbol): boolean {
  return (
    categoryOf(old) === categoryOf(now) &&
    fileTypeOf(old.path)?.language.name === fileTypeOf(now.path)?.language.name
  );
}

/** The share of two types' members that have the same name, or that a use shows to be renamed. */
function memberOverlap({ before, after, replaced }: Evidence, old: GraphSymbol, now: GraphSymbol) {
  const namesOf = (members: readonly GraphSymbol[]) =>
    new Set(members.filter(({ kind }) => kind !== 'constructor').map(({ name }) => name));
  const [olds, news] = [namesOf(before.membersOf(old)), namesOf(after.membersOf(now))];
  const kept = [...olds].filter((name) =>
    [name, ...replaced.replacementsOf(name)].some((one) => news.has(one)),
  );
  return olds.size + news.size < 4 ? undefined : Math.min(1, (2 * kept.length) / (olds.size + news.size));
}

/** From 0 to 1, whether two symbols stand between the same neighbours. */
function sameNeighbours({ before, after, pairs }: Evidence, old: GraphSymbol, now: GraphSymbol): number {
  const [olds, news] = [before.membersOf(old.parent ?? old.path), after.membersOf(now.parent ?? now.path)];
  const [oldAt, newAt] = [olds.indexOf(old), news.indexOf(now)];
  const isSame = (step: number) =>
    olds[oldAt + step]
      ? pairs.successorOf(olds[oldAt + step]) === (news[newAt + step] ?? null)
      : !news[newAt + step];
  return (Number(isSame(-1)) + Number(isSame(1))) / 2;
}

/** Whether one symbol's type is a base of the other's, as when a member is pulled up or pushed down. */
function areRelatives({ pairs }: Evidence, old: GraphSymbol, now: GraphSymbol): boolean {
  const [former, holder] = [pairs.successorOf(old.parent), now.parent];
  const names = (type: GraphSymbol | undefined, base: GraphSymbol | undefined) =>
    !!type && !!base && type.signature.split(/[^\p{L}\d_$]+/u).includes(base.name);
  return (
    names(former, holder) || names(holder, former) || names(old.parent, holder) || names(holder, old.parent)
  );
}

/** How alike two symbols' code is, from 0 to 1. Code that only grew or only shrank counts as more alike. */
export function likeness(evidence: Evidence, old: GraphSymbol, now: GraphSymbol): number {
  if (old.bodyHash === now.bodyHash && evidence.before.textOf(old) === evidence.after.textOf(now)) return 1;
  const { both, ofOld, ofNew } = evidence.similarity.between(old, now);
  const body = 0.75 * both + 0.25 * Math.max(ofOld, ofNew);
  const members = categoryOf(old) === 'type' ? memberOverlap(evidence, old, now) : undefined;
  return members === undefined ? body : Math.max(body, 0.6 * body + 0.4 * members);
}

/** How alike two declarations are apart from their names, from 0 to 1. For functions, that is their parameters. */
export function headLikeness(old: GraphSymbol, now: GraphSymbol): number {
  const wordsOf = ({ signature, name }: GraphSymbol) =>
    new Set(signature.slice(signature.indexOf(name) + name.length).match(/[\p{L}\d_$]+/gu)).difference(
      receivers,
    );
  const [one, other] = [wordsOf(old), wordsOf(now)];
  return one.size + other.size === 0 ? 1 : dice(one, other);
}

/**
 * Weighs the evidence that two symbols with different names or places are one. They are taken to be so from a score
 * of 1. The weights were fitted to public labels; docs/graph-accuracy.md says which.
 */
export function scoreOf(evidence: Evidence, old: GraphSymbol, now: GraphSymbol): number {
  const { pairs, similarity, replaced } = evidence;
  const size = Math.min(similarity.sizeOf(old), similarity.sizeOf(now));
  const alike = likeness(evidence, old, now);
  const [category, isInPlace] = [categoryOf(old), pairs.isInPlace(old, now)];
  // Fewer symbols stand in the same place, so a likeness there is less often a coincidence.
  const floor = isInPlace && size >= 3 ? 0.6 : 0.45;
  // A declaration of one or two words is like many others.
  const body =
    (size <= 2 && category === 'value' ? Math.min(alike, 0.7) : alike) *
    (floor + (1 - floor) * Math.min(1, size / tellingSize));
  if (old.name === now.name) {
    const isSpecial = old.kind === 'constructor' || /^(?:__\w+__|anonymous)$/.test(old.name);
    const isDistinct =
      !old.container && !now.container && (category !== 'value' || !/^\p{Ll}+$/u.test(old.name));
    const isAccompanied =
      old.container?.split('.')[0] !== now.container?.split('.')[0] && pairs.companionsOf(old, now) >= 2;
    const related = areRelatives(evidence, old, now) || (isAccompanied && !isSpecial) ? 0.45 : 0;
    return (
      (isSpecial
        ? 0.05
        : isDistinct
          ? 0.6
          : category === 'value' && partsOfName(old.name).length < 3
            ? 0.25
            : 0.4) +
      related +
      1.4 * body
    );
  }
  const name = nameSimilarity(old.name, now.name);
  // A call can also be turned to a different function, so uses count only for one that is somewhat alike.
  const uses = replaced.support(old.name, now.name) * (category === 'value' ? 1 : Math.min(1, alike / 0.35));
  if ((old.kind === 'constructor') !== (now.kind === 'constructor'))
    return (isInPlace ? 1.3 : 1) * body + 0.3 * name;
  if (!isInPlace)
    return (
      { value: 0.8, function: 1.3, type: 1.6 }[category] * body +
      0.35 * name +
      0.45 * uses -
      (isReviewed(old) && isReviewed(now) ? 0.1 : 0.3)
    );
  const head = category === 'function' ? 0.15 * headLikeness(old, now) : 0;
  return (
    1.3 * body +
    0.5 * name +
    (category === 'value' ? 0.75 : 0.55) * uses +
    head +
    0.2 * sameNeighbours(evidence, old, now)
  );
}
