import type { MarkedConflict } from '../../core/schemas/conflict-markers';

const contextLines = 3;
const longestUnknownPassage = 200;

function matchingRun(
  lines: readonly string[],
  from: number,
  wanted: readonly string[],
  direction: 1 | -1,
): number {
  const mismatch = wanted.findIndex((line, offset) => lines[from + offset * direction] !== line);
  return mismatch < 0 ? wanted.length : mismatch;
}

/**
 * Finds a conflict in one side's own file by matching its lines and those around it, since conflict markers
 * have no line numbers. If that side has no lines in the conflict, returns the line before it.
 */
export function locateInSide(
  side: readonly string[],
  result: readonly string[],
  conflict: MarkedConflict,
  body: readonly string[] | null,
): { startLine: number; endLine: number } {
  const before = result.slice(Math.max(0, conflict.start - 1 - contextLines), conflict.start - 1).reverse();
  const after = result.slice(conflict.end, conflict.end + contextLines);
  const following = body ? [...body, ...after] : [];
  const scoreAt = (index: number) =>
    matchingRun(side, index - 1, before, -1) +
    matchingRun(side, index, following, 1) -
    Math.abs(index - conflict.start + 1) / (side.length + result.length);

  let start = 0;
  for (let index = 1, best = scoreAt(0); index <= side.length; index++) {
    const score = scoreAt(index);
    if (score > best) [start, best] = [index, score];
  }
  const length = body?.length ?? side.slice(start, start + longestUnknownPassage).indexOf(after[0] ?? '');
  return length > 0
    ? { startLine: start + 1, endLine: start + length }
    : { startLine: Math.max(start, 1), endLine: Math.max(start, 1) };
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
