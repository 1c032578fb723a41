import { fromMarkdown } from 'mdast-util-from-markdown';
import {
  citationLabel,
  citationScheme,
  citationUri,
  escapeLabel,
  type LineRange,
  linesLabel,
} from '../schemas/citation';
import { findCitations } from './citing/find-citations';
import { descendants, type MarkdownSpan, replaceSpans, spanOf } from './citing/markdown-tree';
import { findQuotes, isQuoteOf, type Quote } from './citing/quotes';
import { type CitationProblem, type ResolvedCitation, resolveCitation } from './citing/resolve';
import { parseAddress } from './citing/written-citation';
import type { Ledger } from './ledger';

/** A citation in an answer, with the result of checking it against the ledger. */
export interface CheckedCitation {
  /**
   * The citation's URI. It has no `sha256` if the file was never read, and no path if the citation is
   * malformed.
   */
  uri: string;
  /**
   * The cited lines were read, and any code quoted next to the citation is in them. It does not mean that the
   * claim is true.
   */
  verified: boolean;
  problem?: CitationProblem;
}

export interface CitedRange extends LineRange {
  path: string;
  rev: string | undefined;
}

/** An answer's Markdown as it was written, with the position and check result of each citation. */
export interface CitedText {
  markdown: string;
  spans: (MarkdownSpan & CheckedCitation)[];
}

function isMisquoted({ variants, isBlock, citations }: Quote<ResolvedCitation>, ledger: Ledger): boolean {
  if (citations.some(({ problem }) => problem)) return false;
  const texts = citations.map(({ citation }) => (citation && ledger.find(citation)?.textOf(citation)) ?? []);
  // The graph's tools return a signature without the line's text, so an inline quote may be right. A code
  // block cannot have been seen.
  if (!isBlock && texts.some((lines) => lines.length === 0)) return false;
  const orders = [texts.flat(), texts.toReversed().flat()];
  return !variants.some((code) => orders.some((lines) => isQuoteOf(code, lines)));
}

/**
 * Finds each citation and checks it against the ledger. In the app's own answers only links count, and quotes
 * are not checked.
 */
export function checkCitations(markdown: string, ledger: Ledger, { byModel = true } = {}): CitedText {
  const tree = fromMarkdown(markdown);
  const found = findCitations(markdown, tree, ledger, !byModel).map(({ written, ...span }) => ({
    ...span,
    ...resolveCitation(written, ledger),
  }));
  const quotes = byModel ? findQuotes(markdown, tree, found) : [];
  const misquoted = new Set(quotes.flatMap((quote) => (isMisquoted(quote, ledger) ? quote.citations : [])));
  const spans = found.map((one) => {
    const { start, end, citation } = one;
    const problem = misquoted.has(one) ? 'misquoted' : one.problem;
    const uri = citation ? citationUri(citation) : `${citationScheme}//`;
    return { start, end, uri, verified: !problem, ...(problem && { problem }) };
  });
  return { markdown, spans };
}

/** Returns each distinct citation in order. A citation is unverified if any occurrence of it is. */
export function distinctCitations({ spans }: CitedText): CheckedCitation[] {
  return Array.from(
    Map.groupBy(spans, ({ uri }) => uri),
    ([uri, uses]) => {
      const problem = uses.find((use) => use.problem)?.problem;
      return { uri, verified: !problem, ...(problem && { problem }) };
    },
  );
}

/** Returns the path and lines that a citation's URI names, whether or not the file was read. */
export function citedRange(uri: string): CitedRange | null {
  const {
    paths: [path],
    lines,
    rev,
  } = parseAddress(uri);
  return path && lines ? { path, ...lines, rev } : null;
}

/** Formats a citation's URI as `path:lines`. */
export function rangeText(uri: string): string {
  const range = citedRange(uri);
  return range ? `${range.path}:${linesLabel(range)}` : '';
}

export function asLink({ uri }: CheckedCitation): string {
  const range = citedRange(uri);
  return `[${range ? escapeLabel(citationLabel(range)) : '?'}](${uri})`;
}

/** Formats a citation for a terminal or the clipboard, where a link would not work. */
export function asPlainText({ uri, verified }: CheckedCitation, before: string): string {
  const text = `${verified ? '' : '?'}${rangeText(uri)}`;
  return before.endsWith('(') ? text : `(${text})`;
}

/** Finds the citation links in an answer's text. A link inside a code block does not count. */
export function findLinks(markdown: string, checked: readonly CheckedCitation[]): CitedText['spans'] {
  return descendants(fromMarkdown(markdown)).flatMap((node) => {
    const citation = node.type === 'link' && checked.find(({ uri }) => uri === node.url);
    return citation ? { ...spanOf(node), ...citation } : [];
  });
}

export function withPlainCitations(markdown: string, checked: readonly CheckedCitation[]): string {
  return replaceSpans(markdown, findLinks(markdown, checked), asPlainText);
}

/** Removes an unfinished link from the end of streamed text, so that its URI is not briefly shown. */
export function withoutOpenLink(markdown: string): string {
  return markdown.replace(/\[(?:\\.|[^[\]\\\n]){0,200}\\?(?:\](?:\([^\s)]*)?)?$/, '');
}
