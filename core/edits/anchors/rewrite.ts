import { diffArrays } from 'diff';
import type { Span } from '../../reader/masking/rules/rule';
import { type EditableText, type Piece, requireNoMask } from './editable-text';
import { Reindenter } from './indentation';
import { lineEnd, splitLines } from './match';

/** A line of the new text, and the line of the anchor that it keeps or takes the place of. */
interface Step {
  text: string;
  ending: string;
  from: number | undefined;
  isKept: boolean;
}

const mostDifferences = 2000;
/** How much of the file around a match shows its way of indenting. */
const surroundings = 1000;

function align(anchor: readonly string[], replacement: string): Step[] {
  const lines = splitLines(replacement).map(({ start, end, ending }) => ({
    text: replacement.slice(start, end),
    ending,
  }));
  const texts = lines.map(({ text }) => text);
  const changes = diffArrays([...anchor], texts, { maxEditLength: mostDifferences }) ?? [
    { removed: true, added: false, count: anchor.length },
    { removed: false, added: true, count: lines.length },
  ];
  const steps: Step[] = [];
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

/** Keeps the bytes of what the new line has in common with the old, at both ends. */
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

/** The line end that follows each of some rising positions, or else the file's last. */
function endingFinder(text: string): (position: number) => string | undefined {
  const endings = text.matchAll(lineEnd);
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
 * Gives what takes the place of each match, asked for in order. A line that the anchor only quotes keeps its
 * bytes, and a new one gets the line end of its neighbours and, after a loose match, their indentation.
 */
export function rewriter(file: EditableText, anchor: string, replacement: string, loose: boolean) {
  const { text } = file;
  const given = anchor.split(lineEnd);
  const steps = align(given, replacement);
  const changesOnlyEndings = steps.length === given.length && steps.every(({ isKept }) => isKept);
  const endingAfter = endingFinder(text);

  return (match: Span): Piece[] => {
    const real = splitLines(text, match);
    const beginsLine = match.start === 0 || /[\r\n]/.test(text.charAt(match.start - 1));
    const around = loose ? text.slice(Math.max(0, match.start - surroundings), match.end + surroundings) : '';
    const indenter = new Reindenter([given, steps.map((step) => step.text)], around.split(lineEnd).slice(1));
    const learn = (row: number) => {
      if (row > 0 || beginsLine)
        indenter.learn(given[row] ?? '', text.slice(real[row]?.start, real[row]?.end));
    };
    if (!beginsLine)
      indenter.learn(
        given[0] ?? '',
        around
          .slice(0, Math.min(match.start, surroundings) + 1)
          .split(lineEnd)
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
