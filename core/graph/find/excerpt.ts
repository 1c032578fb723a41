import { cutAt, withoutLineEnd } from '../../schemas/text';
import { type IndexedPassage, searchableText } from './file-index';
import type { QuestionTerm } from './matches';
import type { Question } from './question';
import { type Term, termsOf } from './terms';

const mostLines = 12;
const linesAfterHead = 5;
const longestLine = 240;

/** Chooses the lines of a passage that say the most of what was asked, and the best one among them. */
export function excerptOf(
  lines: readonly string[],
  passage: IndexedPassage,
  { concepts }: Question,
  sought: ReadonlyMap<Term, QuestionTerm>,
) {
  // The head of a class, or a heading, would say little without the lines after it.
  const isHead = passage.endLine === passage.line && /[{:]\s*$|^#+ /.test(lines[passage.endLine - 1] ?? '');
  const own = lines.slice(passage.startLine - 1, passage.endLine + (isHead ? linesAfterHead : 0));
  const worths = own.map((text) => {
    const terms = new Set(termsOf(searchableText(text)));
    return concepts.map(({ wordings, weight }) =>
      wordings.reduce(
        (most, one) =>
          terms.has(one.term)
            ? Math.max(most, weight * one.weight * (sought.get(one.term)?.rarity ?? 0))
            : most,
        0,
      ),
    );
  });
  const nameAt = (passage.line ?? 0) - passage.startLine;
  const worthOf = (from: number, count: number) => {
    const rows = worths.slice(from, from + count);
    const sum = concepts.reduce((total, _, at) => total + Math.max(...rows.map((row) => row[at] ?? 0)), 0);
    // The line that names a definition tells the reader what the rest is.
    return nameAt >= from && nameAt < from + count ? (sum + 0.01) * (nameAt < from + 4 ? 1.5 : 1.4) : sum;
  };
  const bestOf = (first: number, choices: number, count: number) => {
    const scores = Array.from({ length: choices }, (_, offset) => worthOf(first + offset, count));
    return first + scores.indexOf(Math.max(...scores));
  };
  const count = Math.min(mostLines, own.length);
  const from = bestOf(0, own.length - count + 1, count);
  const shown = own.slice(from, from + count).map(withoutLineEnd);
  return {
    startLine: passage.startLine + from,
    endLine: passage.startLine + from + count - 1,
    line: passage.startLine + bestOf(from, count, 1),
    snippet: shown
      .map((text) => (text.length > longestLine ? `${cutAt(text, longestLine)}…` : text))
      .join('\n'),
  };
}
