import { fromMarkdown } from 'mdast-util-from-markdown';
import {
  citationLabel,
  citationScheme,
  citationUri,
  escapeLabel,
  type LineRange,
  linesLabel,
} from '../schemas/citation';
import { findReferences } from './citing/find-citations';
import { descendants, replaceSpans, type Span, spanOf } from './citing/markdown-tree';
import { findQuotes, isQuoteOf, type Quote } from './citing/quotes';
import { type CitationProblem, type Resolution, resolveReference } from './citing/resolve';
import { readAddress } from './citing/written-citation';
import type { Ledger } from './ledger';

export interface CheckedCitation {
  /** It has no `sha256` if the file was never read, and no path if it is malformed. */
  uri: string;
  /** The lines were read, and code quoted beside it is in them. Whether the sentence is true is another matter. */
  verified: boolean;
  problem?: CitationProblem;
}

export interface CitedPlace extends LineRange {
  path: string;
  rev: string | undefined;
}

/** Markdown as it was written, and what each citation in it comes to. */
export interface CitedText {
  markdown: string;
  spans: (Span & CheckedCitation)[];
}

function isMisquoted({ readings, isBlock, beside }: Quote<Resolution>, ledger: Ledger): boolean {
  if (beside.some(({ problem }) => problem)) return false;
  const texts = beside.map(({ citation }) => (citation && ledger.find(citation)?.textOf(citation)) ?? []);
  // The graph's tools give a signature without its line, so a few words may be right; a block was never seen.
  if (!isBlock && texts.some((lines) => lines.length === 0)) return false;
  const orders = [texts.flat(), texts.toReversed().flat()];
  return !readings.some((code) => orders.some((lines) => isQuoteOf(code, lines)));
}

/** Holds each citation against the ledger. The app's own answers have only links, and may show any text. */
export function checkCitations(markdown: string, ledger: Ledger, { byModel = true } = {}): CitedText {
  const tree = fromMarkdown(markdown);
  const found = findReferences(markdown, tree, ledger, !byModel).map(({ reference, ...span }) => ({
    ...span,
    ...resolveReference(reference, ledger),
  }));
  const quotes = byModel ? findQuotes(markdown, tree, found) : [];
  const misquoted = new Set(quotes.flatMap((quote) => (isMisquoted(quote, ledger) ? quote.beside : [])));
  const spans = found.map((one) => {
    const { start, end, citation } = one;
    const problem = misquoted.has(one) ? 'misquoted' : one.problem;
    const uri = citation ? citationUri(citation) : `${citationScheme}//`;
    return { start, end, uri, verified: !problem, ...(problem && { problem }) };
  });
  return { markdown, spans };
}

/** Each distinct citation, in order. One that is in doubt anywhere is in doubt. */
export function distinctCitations({ spans }: CitedText): CheckedCitation[] {
  return Array.from(
    Map.groupBy(spans, ({ uri }) => uri),
    ([uri, uses]) => {
      const problem = uses.find((use) => use.problem)?.problem;
      return { uri, verified: !problem, ...(problem && { problem }) };
    },
  );
}

/** The lines that a checked citation names, whether or not their bytes are known. */
export function citedPlace(uri: string): CitedPlace | null {
  const {
    paths: [path],
    lines,
    rev,
  } = readAddress(uri);
  return path && lines ? { path, ...lines, rev } : null;
}

/** `path:lines`. */
export function placeText(uri: string): string {
  const place = citedPlace(uri);
  return place ? `${place.path}:${linesLabel(place)}` : '';
}

export function asLink({ uri }: CheckedCitation): string {
  const place = citedPlace(uri);
  return `[${place ? escapeLabel(citationLabel(place)) : '?'}](${uri})`;
}

/** For a terminal or the clipboard, where a link leads nowhere. */
export function asPlainText({ uri, verified }: CheckedCitation, before: string): string {
  const text = `${verified ? '' : '?'}${placeText(uri)}`;
  return before.endsWith('(') ? text : `(${text})`;
}

/** The citations in an answer's text, where each is a link. One inside a code block is only text. */
export function findLinks(markdown: string, checked: readonly CheckedCitation[]): CitedText['spans'] {
  return descendants(fromMarkdown(markdown)).flatMap((node) => {
    const citation = node.type === 'link' && checked.find(({ uri }) => uri === node.url);
    return citation ? { ...spanOf(node), ...citation } : [];
  });
}

export function withPlainCitations(markdown: string, checked: readonly CheckedCitation[]): string {
  return replaceSpans(markdown, findLinks(markdown, checked), asPlainText);
}

/** Holds back a link that is still being written, whose URI would otherwise flash by as text. */
export function withoutOpenLink(markdown: string): string {
  return markdown.replace(/\[(?:\\.|[^[\]\\\n]){0,200}\\?(?:\](?:\([^\s)]*)?)?$/, '');
}
