import type { Nodes } from 'mdast';
import { descendants, isProse, type MarkdownSpan, spanOf } from './markdown-tree';

/** Code that an answer quotes next to some of its citations. */
export interface Quote<Cited> {
  /** The texts that the quote may stand for. A diff has two: its new side and its old side. */
  variants: string[];
  isBlock: boolean;
  /** The block follows a finished sentence, so it may be other code than that sentence cites. */
  standsAlone?: boolean;
  citations: Cited[];
}

export const elision = /\[?(?:\.{3}|…)\]?|\*{3,}|[[<](?:masked|redacted)[^\]>\n]*[\]>]/i;
const comment = /(?:^|\s)(?:\/\/|#|--|\/\*|<!--)(?:\s|$).*/;
const lineNumber = /^\s*(?:[-+]?[\d,]+\||\d+\s*[:|]?\s)/;
const notFromAFile = /^(?:sh|bash|zsh|shell|console|powershell|text|output|mermaid)$/;
/** Matches the words with which a sentence offers code, and does not quote it. */
const proposes =
  /\b(?:replace|instead|should|could|would|suggest\w*|fix|rewrite|try|example|usage|run|change (?:it|this|that)|(?:to|with|like|becomes?):)|改[为成]|建议|应该|可以|例如|替换|运行/i;
/**
 * Matches inline code that is a statement, by a spaced operator, a keyword or a final `;`. Code such as
 * `a.b()` or `fetch(url)` only names something.
 */
const statement =
  /\s(?:[-+*/%&|!=<>:]?=+|=>|&&|\|\||[<>])\s|^(?:return|if|throw|raise|const|let|var|await|while|for)\s|\w.*;$/;
const joiner =
  /^[\s,:()—–，：（）-]*(?:(?:in|at|on|from|see|is|has|says|reads|sets|does|[参详]?见|位于|在)[\s:(：（]*)?$/;

function tokens(code: string): string {
  return code.match(/[\p{L}\p{N}_]+|\S/gu)?.join('\0') ?? '';
}

/**
 * Returns the offset at which a quoted line ends in the cited tokens, or -1 if it is not there. A word may be
 * cut only at an elision.
 */
function endOfLine(cited: string, line: string, from: number): number {
  const pieces = line.split(elision).map(tokens);
  return pieces.reduce((position, piece, index) => {
    if (position < 0 || !piece) return position;
    const wanted = `${index === 0 ? '\0' : ''}${piece}${index === pieces.length - 1 ? '\0' : ''}`;
    const found = cited.indexOf(wanted, position);
    return found < 0 ? -1 : found + wanted.length - 1;
  }, from);
}

/**
 * Checks whether the code appears in the lines, in order. Spacing, elisions, line numbers and added comments
 * are ignored.
 */
export function isQuoteOf(code: string, lines: readonly string[]): boolean {
  const cited = `\0${tokens(lines.join('\n'))}\0`;
  let position = 0;
  for (const line of code.split('\n')) {
    const bare = line.replace(comment, '');
    const ends = [line, bare, bare.replace(lineNumber, '')].map((one) => endOfLine(cited, one, position));
    const found = ends.filter((end) => end >= 0);
    if (found.length === 0) return false;
    position = Math.min(...found);
  }
  return true;
}

function sidesOf(diff: string): string[] {
  const rows = diff.split('\n').filter((row) => !/^(?:@@|\+\+\+|---|diff |index |\\)/.test(row));
  return ['+', '-']
    .filter((sign) => rows.some((row) => row.startsWith(sign)))
    .map((sign) => rows.filter((row) => row.startsWith(sign) || !/^[+-]/.test(row)))
    .map((side) => side.map((row) => row.replace(/^[+-]/, '')).join('\n'));
}

/**
 * Returns the last block of a list. An unindented code block ends the list, but follows on from its last
 * item.
 */
function endOf(node: Nodes | undefined): Nodes | undefined {
  return node?.type === 'list' || node?.type === 'listItem' ? endOf(node.children.at(-1)) : node;
}

/**
 * Returns the citations that a code block quotes: those alone in the paragraph below it, or else those in the
 * sentence that introduces it.
 */
function citationsAround<Cited extends MarkdownSpan>(
  markdown: string,
  [before, after]: (Nodes | undefined)[],
  all: readonly Cited[],
) {
  const parse = (node: Nodes | undefined) => {
    const { start, end } = node && isProse(node) ? spanOf(node) : { start: 0, end: 0 };
    const own = all.filter((cited) => cited.start >= start && cited.end <= end);
    const words = [...own, { start: end }].map((next, index) =>
      markdown.slice(own[index - 1]?.end ?? start, next.start),
    );
    return { own, words };
  };
  const under = parse(after?.type === 'paragraph' ? after : undefined);
  if (
    under.own.length > 0 &&
    /^\P{L}*(?:source|from|see|来源|出处|[参详]?见)?\P{L}*$/iu.test(under.words.join(''))
  )
    return under.own;
  const { own, words } = parse(endOf(before));
  const sentences = words.join('\0').split(/(?<=[.!?]\s|[。！？])(?=\P{L}*\p{L})/u);
  const last = sentences.at(-1) ?? '';
  return proposes.test(last) ? [] : own.slice(own.length - last.split('\0').length + 1);
}

/**
 * Finds the code that an answer presents as quoted from cited lines. Proposed changes and shell commands are
 * not quotes.
 */
export function findQuotes<Cited extends MarkdownSpan>(
  markdown: string,
  tree: Nodes,
  citations: readonly Cited[],
): Quote<Cited>[] {
  const quotes = descendants(tree).flatMap((parent) => {
    const siblings: Nodes[] = 'children' in parent ? parent.children : [];
    return siblings.flatMap((node, index): Quote<Cited>[] => {
      if (node.type === 'code' && !notFromAFile.test(node.lang ?? '')) {
        const beside = citationsAround(markdown, [siblings[index - 1], siblings[index + 1]], citations);
        const isBeingWritten = spanOf(node).end === markdown.length && !/(?:```|~~~)$/.test(markdown);
        const code = isBeingWritten ? node.value.slice(0, node.value.lastIndexOf('\n') + 1) : node.value;
        const sides = sidesOf(code);
        const isDiff = sides.length >= (node.lang === 'diff' ? 1 : 2);
        const { start } = spanOf(node);
        const standsAlone =
          /[.。]$/.test(markdown.slice(0, start).trimEnd()) && beside.every(({ end }) => end <= start);
        return [{ variants: isDiff ? sides : [code], isBlock: true, standsAlone, citations: beside }];
      }
      if (node.type !== 'inlineCode' || !statement.test(node.value)) return [];
      const { start, end } = spanOf(node);
      if (proposes.test(markdown.slice(Math.max(spanOf(parent).start, start - 40), start))) return [];
      const touches = (from: number, to: number) =>
        from <= to && to - from < 20 && joiner.test(markdown.slice(from, to));
      const beside = citations.filter((cited) => touches(end, cited.start) || touches(cited.end, start));
      return [{ variants: [node.value], isBlock: false, citations: beside }];
    });
  });
  return quotes.filter((quote) => quote.citations.length > 0);
}
