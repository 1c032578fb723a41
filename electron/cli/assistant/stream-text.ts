import { asLink, asPlainText, type CitedText } from '../../../core/assistant/citations';
import { replaceSpans } from '../../../core/assistant/citing/markdown-tree';

const correction = '\n\n---\n\nCorrected answer, in place of the above:\n\n';

/** Whether more of an answer is arriving. */
export type StreamState = 'flowing' | 'stalled' | 'ended';

const signOfCitation = /[/\\:#`]|\.\w/;
/** What may stand between the numbers of `3 to 9` or `3, 9-12`. */
const betweenLines = /^\d(?:[^\p{L}\n]|[Lto至到]){0,12}$/u;

/**
 * Printing stops before a word that may yet become a citation, and at a citation that may grow or be taken
 * back. A plain word waits only while more is arriving.
 */
function safeLength({ markdown, spans }: CitedText, state: StreamState): number {
  if (state === 'ended') return markdown.length;
  const lastLine = markdown.slice(markdown.lastIndexOf('\n') + 1);
  const isInCode = lastLine.split('`').length % 2 === 0;
  const unfinished = (isInCode ? /[!-~]*`[^`]*$/ : /[!-~]*$/).exec(lastLine.slice(-1000))?.[0] ?? '';
  const waits = state === 'flowing' || signOfCitation.test(unfinished);
  const length = markdown.length - (waits ? unfinished.length : 0);
  const unsettled = spans.findIndex(
    ({ verified, end }) => !verified || end > length || betweenLines.test(markdown.slice(end - 1)),
  );
  // The further ranges of a list have no text of their own.
  const first = spans.slice(0, unsettled + 1).findLast(({ start, end }) => start < end);
  return Math.min(length, first?.start ?? length);
}

/**
 * Gives what is new in a growing answer. What has been printed cannot be taken back, so a revision that begins
 * differently is given whole, under a heading. A terminal gets `(path:lines)`, and a pipe the whole links.
 */
export function createTextStream(isTerminal: boolean) {
  let shown = '';
  return (cited: CitedText, state: StreamState): string => {
    const { markdown, spans } = cited;
    const goesOn = markdown.startsWith(shown);
    const part = { start: goesOn ? shown.length : 0, end: safeLength(cited, state) };
    if (part.end <= part.start || (state !== 'ended' && shown.startsWith(markdown))) return '';
    shown = markdown.slice(0, part.end);
    return (
      (goesOn ? '' : correction) + replaceSpans(markdown, spans, isTerminal ? asPlainText : asLink, part)
    );
  };
}
