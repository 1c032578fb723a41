import { stronglyConnectedComponents } from '../schemas/components';
import type { LinkedPiece, Piece } from '../schemas/rewrite';

type Linked = Piece & LinkedPiece;

const mostCommits = 6;
const document = /\.(?:md|markdown|rst|adoc|txt)$|(?:^|\/)docs?\//i;
const manifest = /(?:^|\/)(?:CMakeLists|requirements[^/]*)\.txt$/i;

/** Pieces that cannot be parted, and the other such knots that must not come after them. */
interface Knot<Own> {
  pieces: Own[];
  needs: Knot<Own>[];
  /** The length of the longest chain of knots that it needs. */
  depth: number;
}

/** Ties the pieces into knots, each after those that it needs. */
function tieKnots<Own extends Linked>(pieces: readonly Own[]): Knot<Own>[] {
  const edges = new Map(pieces.map(({ needs, belongsWith }, index) => [index, [...needs, ...belongsWith]]));
  for (const [index, { belongsWith }] of pieces.entries())
    for (const other of belongsWith) edges.get(other)?.push(index);
  const knotOf = new Map<number, Knot<Own>>();
  return stronglyConnectedComponents(edges)
    .reverse()
    .map((component) => {
      const members = [...component].sort((one, other) => one - other);
      const needs = [
        ...new Set(
          members.flatMap((index) => edges.get(index)?.flatMap((other) => knotOf.get(other) ?? []) ?? []),
        ),
      ];
      const depth = Math.max(0, ...needs.map((knot) => knot.depth + 1));
      const knot = { pieces: members.flatMap((index) => pieces[index] ?? []), needs, depth };
      for (const index of members) knotOf.set(index, knot);
      return knot;
    });
}

/** Divides code into subjects that do not need each other, and each subject into its layers. */
function layersOf<Own extends Linked>(code: readonly Knot<Own>[]): Knot<Own>[][] {
  const edges = new Map(code.map((knot) => [knot, [...knot.needs]]));
  for (const knot of code) for (const other of knot.needs) edges.get(other)?.push(knot);
  const subjects = stronglyConnectedComponents(edges).reverse();
  const isCrowded = subjects.length > mostCommits;
  const byFile = Map.groupBy(subjects, (subject) =>
    isCrowded && subject.size === 1 ? [...subject][0]?.pieces[0]?.path : subject,
  );
  return [...byFile.values()].flatMap((sets) => {
    const knots = sets.flatMap((set) => [...set]).sort((one, other) => one.depth - other.depth);
    return [...Map.groupBy(knots, ({ depth }) => depth).values()];
  });
}

/** Joins the smallest neighbours until few enough are left, which keeps the order sound. */
function joinSmallest<Own>(groups: Own[][]): Own[][] {
  while (groups.length > mostCommits) {
    const sizes = groups.slice(1).map((group, index) => group.length + (groups[index]?.length ?? 0));
    const at = sizes.indexOf(Math.min(...sizes));
    groups.splice(at, 2, groups.slice(at, at + 2).flat());
  }
  return groups;
}

/**
 * Puts the pieces into commits, none of which uses what a later one defines. Files that are not code come first, since
 * code may need them unseen, but documents come last. A test goes with the last thing that it needs.
 */
export function groupPieces<Own extends Linked>(pieces: readonly Own[]): Own[][] {
  const knots = tieKnots(pieces);
  const isCode = ({ pieces }: Knot<Own>) => pieces.some(({ isRead, isTest }) => isRead && !isTest);
  const code = new Set(knots.filter(isCode));
  for (const knot of code) for (const needed of knot.needs) code.add(needed);
  const kindOf = ({ pieces }: Knot<Own>) =>
    pieces.some(({ isRead }) => isRead)
      ? 'tests'
      : pieces.every(({ path, isTest }) => document.test(path) && !manifest.test(path) && !isTest)
        ? 'documents'
        : 'others';
  const {
    tests = [],
    documents = [],
    others = [],
  } = Object.groupBy(
    knots.filter((knot) => !code.has(knot)),
    kindOf,
  );
  const groups = [others, ...layersOf(knots.filter((knot) => code.has(knot))), [], documents];
  const places = new Map(groups.flatMap((group, index) => group.map((knot) => [knot, index] as const)));
  for (const knot of tests) {
    const last = Math.max(-1, ...knot.needs.map((needed) => places.get(needed) ?? -1));
    const place = last === -1 ? groups.length - 2 : last;
    groups[place]?.push(knot);
    places.set(knot, place);
  }
  return joinSmallest(
    groups.map((group) => group.flatMap((knot) => knot.pieces)).filter(({ length }) => length > 0),
  );
}
