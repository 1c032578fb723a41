/* Pairs the lines of two pieces of code by their tokens, whatever Git made of them. */
import type { LineSpan } from '../../schemas/reading-plan';
import { findDifferences } from '../identity/align';
import { type CodeLines, keyOf, numbersIn, type PlacedToken } from './code-lines';

/** The fewest whole lines on each side whose tokens go together. */
export interface Segment {
  old: LineSpan;
  now: LineSpan;
  /** Its two sides have the same tokens in the same tree, apart from `renames`. */
  isSame: boolean;
  hasTokens: boolean;
  renames: [old: string, now: string][];
}

/** Some lines of one side. `base` is the depth in the syntax tree from which their own depths are counted. */
export interface Passage {
  file: CodeLines;
  lines: LineSpan;
  tokens: PlacedToken[];
  base: number;
}

/** Whether one name stands for a renamed symbol, and the other for the same symbol under its new name. */
export type RenameCheck = (old: PlacedToken, now: PlacedToken) => boolean;

/** Tokens that go together: one on each side, or a run that differs. */
interface Step {
  old: PlacedToken[];
  now: PlacedToken[];
  isSame: boolean;
}

/** A comment that gives a compiler, a linter or a coverage tool an order for one line. */
const lineDirective =
  /@ts-(?:ignore|expect-error)|\$Flow\w+|\b(?:noqa|nosec|nolint\w*|nosonar|no (?:cover|branch))\b|[\w-]+[:-] ?(?:ignore|disable)\b|\bignore(?::| next)/i;

/** Gives the line that such a comment governs, with its number of tokens: its own, or the next if it stands alone. */
function governedBy(comment: PlacedToken, { file }: Passage) {
  const codeOn = (line: number) =>
    file.tokensIn({ start: line, end: line + 1 }).filter(({ kind }) => kind !== 'comment').length;
  const line = codeOn(comment.firstLine) > 0 ? comment.firstLine : comment.lastLine + 1;
  return { line, tokens: codeOn(line) };
}

/** A line break that moves code out of a directive's line, or into it, changes what is checked. */
function openRegoverned(segments: readonly Segment[], steps: readonly Step[], old: Passage, now: Passage) {
  const holds = ({ start, end }: LineSpan, line: number) => line >= start && line < end;
  for (const step of steps) {
    const [gone, come] = [step.old[0], step.now[0]];
    if (!step.isSame || gone?.kind !== 'comment' || !come || !lineDirective.test(gone.text)) continue;
    const [was, is] = [governedBy(gone, old), governedBy(come, now)];
    if (was.tokens === is.tokens) continue;
    for (const segment of segments)
      segment.isSame &&= !holds(segment.old, was.line) && !holds(segment.now, is.line);
  }
}

function pairTokens(old: Passage, now: Passage, isRename: RenameCheck): Step[] {
  const steps: Step[] = [];
  let [oldAt, newAt] = [0, 0];
  const addSame = (count: number) => {
    for (let left = count; left > 0; left--)
      steps.push({
        old: old.tokens.slice(oldAt, ++oldAt),
        now: now.tokens.slice(newAt, ++newAt),
        isSame: true,
      });
  };
  const differences = findDifferences(
    old.tokens,
    now.tokens,
    (token) => keyOf(token, old.base),
    (token) => keyOf(token, now.base),
  );
  for (const run of differences) {
    const [gone, come] = [run.old[0], run.now[0]];
    addSame(
      gone ? old.tokens.indexOf(gone, oldAt) - oldAt : now.tokens.indexOf(come as PlacedToken, newAt) - newAt,
    );
    const followsRename = (token: PlacedToken, index: number) => {
      const other = run.now[index] as PlacedToken;
      return (
        keyOf({ ...token, text: other.text }, old.base) === keyOf(other, now.base) && isRename(token, other)
      );
    };
    if (run.old.length === run.now.length && run.old.every(followsRename)) addSame(run.old.length);
    else {
      steps.push({ ...run, isSame: false });
      [oldAt, newAt] = [oldAt + run.old.length, newAt + run.now.length];
    }
  }
  addSame(old.tokens.length - oldAt);
  return steps;
}

/** Lines with no token are the same only if they hold nothing but space and optional signs. */
function gapBetween(old: Passage, now: Passage, spans: Pick<Segment, 'old' | 'now'>): Segment[] {
  const [gone, come] = [numbersIn(spans.old), numbersIn(spans.now)];
  const isEmpty = ({ file }: Passage, line: number) => file.isTrivial(line) || file.moved.has(line);
  const isSame = gone.every((line) => isEmpty(old, line)) && come.every((line) => isEmpty(now, line));
  return gone.length + come.length === 0 ? [] : [{ ...spans, isSame, hasTokens: false, renames: [] }];
}

/** Divides two passages into segments, which cover every line of both in order. */
export function findSegments(old: Passage, now: Passage, isRename: RenameCheck): Segment[] {
  const segments: Segment[] = [];
  let [oldEnd, newEnd] = [old.lines.start, now.lines.start];
  let [oldAt, newAt] = [0, 0];
  let open: Segment | undefined;
  const steps = pairTokens(old, now, isRename);
  for (const step of steps) {
    const beginsLines =
      (old.tokens[oldAt]?.firstLine ?? oldEnd) >= oldEnd &&
      (now.tokens[newAt]?.firstLine ?? newEnd) >= newEnd;
    if (!open || beginsLines) {
      const [oldStart, newStart] = [step.old[0]?.firstLine ?? oldEnd, step.now[0]?.firstLine ?? newEnd];
      const gap = { old: { start: oldEnd, end: oldStart }, now: { start: newEnd, end: newStart } };
      [oldEnd, newEnd] = [oldStart, newStart];
      open = {
        old: { start: oldStart, end: oldStart },
        now: { start: newStart, end: newStart },
        isSame: true,
        hasTokens: true,
        renames: [],
      };
      segments.push(...gapBetween(old, now, gap), open);
    }
    const [gone, come] = [step.old.at(-1), step.now.at(-1)];
    open.old.end = oldEnd = Math.max(oldEnd, (gone?.lastLine ?? 0) + 1);
    open.now.end = newEnd = Math.max(newEnd, (come?.lastLine ?? 0) + 1);
    open.isSame &&= step.isSame;
    if (step.isSame && gone && come && gone.text !== come.text) open.renames.push([gone.text, come.text]);
    [oldAt, newAt] = [oldAt + step.old.length, newAt + step.now.length];
  }
  openRegoverned(segments, steps, old, now);
  const rest = { old: { start: oldEnd, end: old.lines.end }, now: { start: newEnd, end: now.lines.end } };
  return [...segments, ...gapBetween(old, now, rest)];
}
