import type { ConflictPassage } from '../../core/schemas/conflict';
import type { MarkedConflict } from '../../core/schemas/conflict-markers';

const contextLines = 3;

const areSame = (one: readonly string[], other: readonly string[]) =>
  one.length === other.length && one.every((line, index) => line === other[index]);

/**
 * Finds what was read about a conflict that is still in the text. One that has been edited is known by its other side,
 * and identical ones by their order, but neither gets an offer that may not be its own.
 */
export function findPassage(
  passages: readonly ConflictPassage[],
  conflicts: readonly MarkedConflict[],
  conflict: MarkedConflict,
): ConflictPassage | undefined {
  const { ours, theirs } = conflict;
  const same = passages.filter((one) => areSame(one.ours.lines, ours) && areSame(one.theirs.lines, theirs));
  if (same.length === 1) return same[0];
  const twins = conflicts.filter((one) => areSame(one.ours, ours) && areSame(one.theirs, theirs));
  const found =
    same.at(twins.indexOf(conflict) - twins.length) ??
    passages.find((one) =>
      (['ours', 'theirs'] as const).some(
        (side) => conflict[side].length > 0 && areSame(one[side].lines, conflict[side]),
      ),
    );
  return found && { ...found, certain: null };
}

/**
 * Finds the same conflict after the text has been edited, unless it was changed or resolved. If the file had
 * two identical conflicts, the surrounding lines must match too.
 */
export function findSameConflict(
  then: { lines: readonly string[]; conflict: MarkedConflict },
  now: { lines: readonly string[]; conflicts: readonly MarkedConflict[] },
): MarkedConflict | undefined {
  const passage = (lines: readonly string[], { start, end }: MarkedConflict, margin: number) =>
    lines.slice(Math.max(0, start - 1 - margin), end + margin).join('\n');
  const isSingle = (margin: number) =>
    then.lines.join('\n').split(passage(then.lines, then.conflict, margin)).length === 2;
  const margin = [0, contextLines].find(isSingle) ?? Number.POSITIVE_INFINITY;
  const wanted = passage(then.lines, then.conflict, margin);
  const same = now.conflicts.filter((conflict) => passage(now.lines, conflict, margin) === wanted);
  return same.length === 1 ? same[0] : same.find(({ start }) => start === then.conflict.start);
}
