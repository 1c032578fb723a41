import { asLink, asPlainText, type CitedText } from '../../../core/assistant/citations';
import { replaceSpans } from '../../../core/assistant/citing/markdown-tree';

const correction = '\n\n---\n\nCorrected answer, in place of the above:\n\n';

/** Printing stops before a word that may yet become a citation, and at a citation that may be taken back. */
function safeLength({ markdown, spans }: CitedText): number {
  const lastLine = markdown.slice(markdown.lastIndexOf('\n') + 1);
  const isInCode = lastLine.split('`').length % 2 === 0;
  const unfinished = (isInCode ? /[!-~]*`[^`]*$/ : /[!-~]*$/).exec(lastLine.slice(-1000))?.[0] ?? '';
  const length = markdown.length - unfinished.length;
  return Math.min(length, spans.find(({ verified, end }) => !verified || end > length)?.start ?? length);
}

/**
 * Gives what is new in a growing answer. What has been printed cannot be taken back, so a revision that begins
 * differently is given whole, under a heading. A terminal gets `(path:lines)`, and a pipe the whole links.
 */
export function textStream(isTerminal: boolean) {
  let shown = '';
  return (cited: CitedText, isWhole: boolean): string => {
    const { markdown, spans } = cited;
    const goesOn = markdown.startsWith(shown);
    const part = { start: goesOn ? shown.length : 0, end: isWhole ? markdown.length : safeLength(cited) };
    if (part.end <= part.start || (!isWhole && shown.startsWith(markdown))) return '';
    shown = markdown.slice(0, part.end);
    return (
      (goesOn ? '' : correction) + replaceSpans(markdown, spans, isTerminal ? asPlainText : asLink, part)
    );
  };
}
