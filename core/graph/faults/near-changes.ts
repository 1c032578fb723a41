import type { UnresolvedUse, Use } from '../graph';
import type { Compared } from '../review/compare';

/** An edited declaration can change what a name means this many lines further on. */
const reach = 40;

export function wordsIn(lines: readonly string[]): Set<string> {
  return new Set(
    lines
      .join('\n')
      .match(/[\p{L}\d_$#]+[!?]?/gu)
      ?.flatMap((word) => [word, word.replace(/[!?]$/, '')]),
  );
}

/** Returns the lines of a file that the other version lacks, each with the lines that follow it. */
export function linesMissingFrom(own: readonly string[], other: readonly string[], following = 0): string[] {
  const kept = new Set(other);
  let until = -1;
  return own.filter((line, index) => {
    if (!kept.has(line)) until = index + following;
    return index <= until;
  });
}

/**
 * Resolves, throughout a changed file, the names that are on or shortly after its changed lines. Resolving every name
 * of a long file would take most of a review's time.
 */
export function findUsesNearChanges(
  { before, after, origin }: Compared,
  path: string,
): { uses: Use[]; unresolved: UnresolvedUse[] } {
  const [old = [], now = []] = [before.sourceOf(origin.pathOf(path))?.lines, after.sourceOf(path)?.lines];
  // A moved file may find other things by the same words.
  if (old.length === 0 || origin.pathOf(path) !== path)
    return { uses: [...after.graph.usesIn(path)], unresolved: [...after.graph.unresolvedIn(path)] };
  // The name of a call with many lines stands before the argument that changed.
  const leading = linesMissingFrom(now.toReversed(), old, reach / 4);
  const names = wordsIn([
    ...linesMissingFrom(now, old, reach),
    ...leading,
    ...linesMissingFrom(old, now, reach),
    ...linesMissingFrom(old.toReversed(), now, reach / 4),
  ]);
  const found = Array.from(names, (name) => after.graph.usesNamedIn(path, name));
  return {
    uses: found.flatMap(({ uses }) => uses),
    unresolved: found.flatMap(({ unresolved }) => unresolved),
  };
}
