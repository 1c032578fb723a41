import type { Span } from '../../reader/masking/rules/rule';
import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { EditableText, Piece } from './editable-text';
import { findAnchor, lineEndPattern } from './match';
import { excerpt, nearestLines } from './nearest';
import { rewriter } from './rewrite';

interface Replacement {
  oldString: string;
  newString: string;
  expected: number;
}

const maxMatchesShown = 3;

function withoutOverlaps(spans: readonly Span[]): Span[] {
  const apart: Span[] = [];
  for (const span of spans) if (span.start >= (apart.at(-1)?.end ?? 0)) apart.push(span);
  return apart;
}

function describeMatches(text: string, spans: readonly Span[]): string {
  const lines = text.split(lineEndPattern);
  const shown = spans.slice(0, maxMatchesShown).map(({ start, end }) => {
    const above = text.slice(0, start).split(lineEndPattern);
    const count = text.slice(start, end).split(lineEndPattern).length;
    return excerpt(lines, above.length - 1, count, above.at(-1)?.length);
  });
  return [...new Set(shown)].join('\n…\n');
}

function anchorFailure(
  { path, text }: EditableText,
  spans: readonly Span[],
  { oldString, expected }: Replacement,
) {
  const refusal = (cause: Message, hint: Message) => new Refusal('anchor_failed', cause, hint);
  if (spans.length === 0) {
    return refusal(
      msg`oldString matches nowhere in ${path}. The nearest lines are:\n${nearestLines(text, oldString)}`,
      msg`Nothing was queued. Copy oldString from these lines, without their numbers, and send the whole edit again.`,
    );
  }
  return refusal(
    msg`oldString has ${spans.length} matches in ${path}, and should have ${expected}:\n${describeMatches(text, spans)}`,
    msg`Nothing was queued. Add neighbouring lines to oldString, or set expectedReplacements, and send the whole edit again.`,
  );
}

/**
 * Replaces every match of an anchor. Throws unless the number of matches is the expected one, so it never
 * chooses among them.
 */
export function replaceAnchor(file: EditableText, replacement: Replacement) {
  const { oldString, newString, expected } = replacement;
  const { spans, ignoring } = findAnchor(file.text, oldString);
  // When one match is expected, two overlapping matches are ambiguous.
  const matches = expected === 1 ? spans : withoutOverlaps(spans);
  if (matches.length !== expected) throw anchorFailure(file, matches, replacement);

  const rewrite = rewriter(file, oldString, newString, ignoring === 'indentation');
  const pieces = matches.flatMap((match, index): Piece[] => [
    { start: matches[index - 1]?.end ?? 0, end: match.start },
    ...rewrite(match),
  ]);
  return {
    loose: ignoring !== 'nothing',
    edited: file.rebuild([...pieces, { start: matches.at(-1)?.end ?? 0, end: file.text.length }]),
  };
}
