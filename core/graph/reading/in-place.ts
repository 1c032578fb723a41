/* Finds the lines that stayed where they were, and were only formatted or follow a rename. */
import type { ChangeBlock, LineSpan } from '../../schemas/reading-plan';
import { type CodeLines, numbersIn } from './code-lines';
import { findSegments, type RenameCheck, type Segment } from './segments';

/** The files are compared in pieces, cut where this many lines in a row are unchanged. */
const linesAtCut = 4;

/** Lists the stretches of lines that Git calls unchanged. */
function unchangedBetween(blocks: readonly ChangeBlock[], old: CodeLines, now: CodeLines): ChangeBlock[] {
  return [...blocks, undefined].map((block, index) => ({
    old: { start: blocks[index - 1]?.old.end ?? 1, end: block?.old.start ?? old.whole.end },
    now: { start: blocks[index - 1]?.now.end ?? 1, end: block?.now.start ?? now.whole.end },
  }));
}

function segmentsOfFile(old: CodeLines, now: CodeLines, unchanged: ChangeBlock[], isRename: RenameCheck) {
  const splitsToken = (file: CodeLines, line: number) =>
    (file.tokens[file.indexAt(line) - 1]?.lastLine ?? 0) >= line;
  const middleOf = ({ start, end }: LineSpan) => (start + end) >> 1;
  const cuts = unchanged
    .filter(({ old: { start, end } }) => end - start >= linesAtCut)
    .map(
      (stretch) =>
        [middleOf(stretch.old), stretch.now.start + middleOf(stretch.old) - stretch.old.start] as const,
    )
    .filter(([one, other]) => !splitsToken(old, one) && !splitsToken(now, other));
  const passageOf = (file: CodeLines, start = 1, end = file.whole.end) => ({
    file,
    lines: { start, end },
    tokens: file.tokensIn({ start, end }).filter(({ firstLine }) => !file.moved.has(firstLine)),
    base: 0,
  });
  return [...cuts, undefined].flatMap((cut, index) =>
    findSegments(
      passageOf(old, cuts[index - 1]?.[0], cut?.[0]),
      passageOf(now, cuts[index - 1]?.[1], cut?.[1]),
      isRename,
    ),
  );
}

/**
 * Git and the tokens can disagree on what changed: of two swapped statements, each may pick the other one. An edit on
 * a line that Git shows as unchanged would then be invisible, so everything up to that line's counterpart is kept open.
 */
function openDisputed(segments: Segment[], old: CodeLines, unchanged: readonly ChangeBlock[]): void {
  const indexByLine = (side: 'old' | 'now') =>
    new Map(
      segments.flatMap((segment, index) => numbersIn(segment[side]).map((line) => [line, index] as const)),
    );
  const [olds, news] = [indexByLine('old'), indexByLine('now')];
  let disputed = unchanged
    .flatMap((stretch) =>
      numbersIn(stretch.old)
        .filter((line) => !old.isTrivial(line))
        .map((line) => [olds.get(line) ?? 0, news.get(line - stretch.old.start + stretch.now.start) ?? 0]),
    )
    .filter(([one, other]) => one !== other);
  for (;;) {
    const { open = [], closed = [] } = Object.groupBy(disputed, (ends) =>
      ends.every((index) => segments[index]?.isSame) ? 'closed' : 'open',
    );
    if (open.length === 0) return;
    for (const ends of open)
      for (const segment of segments.slice(Math.min(...ends), Math.max(...ends) + 1)) segment.isSame = false;
    disputed = closed;
  }
}

/** Whether some edit has no changed line beside it, as when a removed semicolon joins two statements further down. */
function hasUnseenEdit(segments: readonly Segment[], old: CodeLines, now: CodeLines): boolean {
  const runs: Segment[][] = [[]];
  for (const segment of segments) {
    if (segment.isSame) runs.push([]);
    else runs.at(-1)?.push(segment);
  }
  const isShown = (segment: Segment) =>
    segment.hasTokens && old.changedIn(segment.old).length + now.changedIn(segment.now).length > 0;
  return runs.some((run) => run.some(({ hasTokens }) => hasTokens) && !run.some(isShown));
}

/** Divides a file, less the code that moved, into segments. Returns none if nothing can be proved about it. */
export function compareInPlace(
  old: CodeLines,
  now: CodeLines,
  blocks: readonly ChangeBlock[],
  isRename: RenameCheck,
): Segment[] {
  // If the texts are equal, it is their encoding that changed.
  if (old.errors.length + now.errors.length > 0 || old.source.text === now.source.text) return [];
  const unchanged = unchangedBetween(blocks, old, now);
  const segments = segmentsOfFile(old, now, unchanged, isRename);
  openDisputed(segments, old, unchanged);
  const isEdit = (segment: Segment | undefined) => segment?.hasTokens && !segment.isSame;
  for (const [index, segment] of segments.entries()) {
    if (!segment.hasTokens && (isEdit(segments[index - 1]) || isEdit(segments[index + 1])))
      segment.isSame = false;
  }
  return hasUnseenEdit(segments, old, now) ? [] : segments;
}
