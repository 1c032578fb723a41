import { diffArrays } from 'diff';
import type { Span } from '../../reader/masking/rules/rule';
import { type EditableText, type Piece, requireNoMask } from './editable-text';
import { Reindenter } from './indentation';
import { lineEndPattern, lineSpans } from './match';

/** A line of the new text, with the line of the anchor that it keeps or replaces. */
interface AlignedLine {
  text: string;
  ending: string;
  from: number | undefined;
  isKept: boolean;
}

const maxDifferences = 2000;
/** The number of characters around a match that are used to detect the file's indentation. */
const surroundings = 1000;

function align(anchor: readonly string[], replacement: string): AlignedLine[] {
  const lines = lineSpans(replacement).map(({ start, end, ending }) => ({
    text: replacement.slice(start, end),
    ending,
  }));
  const texts = lines.map(({ text }) => text);
  const changes = diffArrays([...anchor], texts, { maxEditLength: maxDifferences }) ?? [
    { removed: true, added: false, count: anchor.length },
    { removed: false, added: true, count: lines.length },
  ];
  const steps: AlignedLine[] = [];
  let [next, replaced] = [0, 0];
  for (const { removed, added, count } of changes) {
    for (const [index, line] of removed ? [] : lines.slice(steps.length, steps.length + count).entries()) {
      const from = !added ? next + index : index < replaced ? next - replaced + index : undefined;
      steps.push({ ...line, from, isKept: !added });
    }
    replaced = removed ? count : 0;
    if (!added) next += count;
  }
  return steps;
}

/** Replaces a line, keeping the original bytes of the prefix and suffix that did not change. */
function changeLine(file: EditableText, { start, end }: Span, text: string): Piece[] {
  requireNoMask(file.path, text);
  const longest = Math.min(end - start, text.length);
  let [head, tail] = [0, 0];
  while (head < longest && file.text[start + head] === text[head]) head++;
  while (head > 0 && !file.canCut(start + head)) head--;
  while (head + tail < longest && file.text[end - tail - 1] === text.at(-tail - 1)) tail++;
  while (tail > 0 && !file.canCut(end - tail)) tail--;
  return [{ start, end: start + head }, text.slice(head, text.length - tail), { start: end - tail, end }];
}

/**
 * Returns a function that gives the first line ending at or after a position, or else the file's last one.
 * Positions must be increasing.
 */
function endingFinder(text: string): (position: number) => string | undefined {
  const endings = text.matchAll(lineEndPattern);
  let current = endings.next().value;
  return (position) => {
    while (current && current.index < position) {
      const next = endings.next().value;
      if (!next) break;
      current = next;
    }
    return current?.[0];
  };
}

/**
 * Returns a function that builds the replacement for each match, in order. Unchanged lines keep their bytes.
 * A new line gets its neighbours' line ending and, after a loose match, their indentation.
 */
export function rewriter(file: EditableText, anchor: string, replacement: string, loose: boolean) {
  const { text } = file;
  const given = anchor.split(lineEndPattern);
  const steps = align(given, replacement);
  const changesOnlyEndings = steps.length === given.length && steps.every(({ isKept }) => isKept);
  const endingAfter = endingFinder(text);

  return (match: Span): Piece[] => {
    const real = lineSpans(text, match);
    const beginsLine = match.start === 0 || /[\r\n]/.test(text.charAt(match.start - 1));
    const around = loose ? text.slice(Math.max(0, match.start - surroundings), match.end + surroundings) : '';
    const indenter = new Reindenter(
      [given, steps.map((step) => step.text)],
      around.split(lineEndPattern).slice(1),
    );
    const learn = (row: number) => {
      if (row > 0 || beginsLine)
        indenter.learn(given[row] ?? '', text.slice(real[row]?.start, real[row]?.end));
    };
    if (!beginsLine)
      indenter.learn(
        given[0] ?? '',
        around
          .slice(0, Math.min(match.start, surroundings) + 1)
          .split(lineEndPattern)
          .at(-1) ?? '',
      );
    for (let row = given.length - 1; row >= 0; row--) learn(row);

    let ending = endingAfter(match.start);
    return steps.flatMap((step, index) => {
      const line = real[step.from ?? -1];
      if (step.from !== undefined) learn(step.from);
      const written = loose && (index > 0 || beginsLine) ? indenter.apply(step.text) : step.text;
      ending = line?.ending || ending;
      const isOwnEnding = changesOnlyEndings || step.ending === '' || step.ending === '\r';
      const content = !line ? [written] : step.isKept ? [line] : changeLine(file, line, written);
      return [...content, isOwnEnding ? step.ending : (ending ?? step.ending)];
    });
  };
}
