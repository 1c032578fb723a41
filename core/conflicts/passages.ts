import { diffArrays } from 'diff';
import type { ConflictPassage, Passage, SideName } from '../schemas/conflict';
import { findConflicts, type MarkedConflict } from '../schemas/conflict-markers';
import { mergeImports } from './merge-imports';

type Texts = Record<'base' | SideName | 'result', string>;

const toLines = (text: string) => text.split(/\r\n|\r|\n/);

/** Comparing two texts takes time that grows with the square of their differences. */
const mostEdits = 2000;

/**
 * For each line of `lines`, the index of the same line in `other`, or `undefined` if it is not there. Returns
 * `undefined` for texts that differ too much to be compared quickly.
 */
function matchLines(lines: readonly string[], other: readonly string[]) {
  const parts = diffArrays([...other], [...lines], { maxEditLength: mostEdits });
  let next = 0;
  return parts?.flatMap(({ added, removed, value }): (number | undefined)[] => {
    if (added) return value.map(() => undefined);
    next += value.length;
    return removed ? [] : value.map((_, offset) => next - value.length + offset);
  });
}

/** Finds the index at which each conflict's lines begin in one side's own file. Markers have no line numbers. */
function findStarts(result: string[], conflicts: MarkedConflict[], name: SideName, side: string[]) {
  const taken: string[] = [];
  const starts = conflicts.map((conflict, index) => {
    for (const line of result.slice(conflicts[index - 1]?.end ?? 0, conflict.start - 1)) taken.push(line);
    const start = taken.length;
    for (const line of conflict[name]) taken.push(line);
    return start;
  });
  const matches = matchLines(taken.concat(result.slice(conflicts.at(-1)?.end)), side) ?? [];
  return conflicts.map(({ [name]: lines }, index) => {
    const start = starts[index] ?? 0;
    const [before = Number.NaN, first = Number.NaN] = [start === 0 ? -1 : matches[start - 1], matches[start]];
    const holds = (at: number) => at >= 0 && lines.every((line, offset) => side[at + offset] === line);
    return [before + 1, first].find(holds);
  });
}

/**
 * Finds each conflict in both sides and in their base, which Git's usual markers leave out, and resolves those that
 * have only one sensible result. A conflict that was edited on disk, and no longer fits its sides, is left out.
 */
export function findPassages(path: string, texts: Texts, markerSize: number): ConflictPassage[] {
  const [result, base] = [toLines(texts.result), toLines(texts.base)];
  const conflicts = findConflicts(result, markerSize);
  if (conflicts.length === 0) return [];
  const read = (name: SideName) => {
    const lines = toLines(texts[name]);
    return { lines, inBase: matchLines(lines, base), starts: findStarts(result, conflicts, name, lines) };
  };
  const [ours, theirs] = [read('ours'), read('theirs')];

  /** Walks away from a conflict to the nearest line that neither side changed. Returns its index in the base. */
  function findAnchor(inOurs: number, inTheirs: number, step: -1 | 1) {
    let isShared = true;
    for (let [one, other] = [inOurs, inTheirs]; ours.inBase && theirs.inBase; ) {
      const edge = step < 0 ? -1 : base.length;
      const [mine, yours] = [
        one in ours.lines ? ours.inBase[one] : edge,
        other in theirs.lines ? theirs.inBase[other] : edge,
      ];
      if (mine !== undefined && mine === yours) return { index: mine, isShared, distance: one - inOurs };
      const isSame = ours.lines[one] === theirs.lines[other];
      const isOursBehind = mine === undefined || (yours !== undefined && (yours - mine) * step > 0);
      if (!isSame) isShared = false;
      if (isShared || isOursBehind) one += step;
      if (isShared || !isOursBehind) other += step;
    }
  }

  return conflicts.flatMap((conflict, index): ConflictPassage[] => {
    const [inOurs, inTheirs] = [ours.starts[index], theirs.starts[index]];
    if (inOurs === undefined || inTheirs === undefined) return [];
    const oursEnd = inOurs + conflict.ours.length;
    const above = findAnchor(inOurs - 1, inTheirs - 1, -1);
    const below = findAnchor(oursEnd, inTheirs + conflict.theirs.length, 1);
    if (!above || !below) return [];
    // Git leaves outside the markers what both sides wrote alike, and the base may have some of it too.
    const before = ours.lines.slice(inOurs + above.distance, inOurs);
    const after = ours.lines.slice(oursEnd, oursEnd + below.distance);
    let [start, end] = [above.index + 1, below.index];
    for (const line of before) if (start < end && base[start] === line) start++;
    for (const line of after.toReversed()) if (start < end && base[end - 1] === line) end--;

    const sides = { base: base.slice(start, end), ours: conflict.ours, theirs: conflict.theirs };
    const around = { before: result.slice(0, conflict.start - 1), after: result.slice(conflict.end) };
    const isWhole = above.isShared && below.isShared;
    const passageOf = (at: number, lines: string[]): Passage => ({ startLine: at + 1, lines });
    const changesOf = (at: number, lines: string[]) => {
      let [from, to] = [0, lines.length];
      while (from < to && lines[from] === sides.base[from]) from++;
      while (from < to && lines[to - 1] === sides.base.at(to - lines.length - 1)) to--;
      return { ...passageOf(at, lines), changed: { startLine: at + from + 1, count: to - from } };
    };
    return [
      {
        base: passageOf(start, sides.base),
        ours: changesOf(inOurs, conflict.ours),
        theirs: changesOf(inTheirs, conflict.theirs),
        certain: (isWhole && mergeImports(path, sides, around)) || null,
      },
    ];
  });
}
