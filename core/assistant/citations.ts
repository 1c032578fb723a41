import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { citationScheme, parseCitation } from '../schemas/citation';
import type { Ledger } from './ledger';

export interface CheckedCitation {
  uri: string;
  /** The lines were read. Whether the sentence is true of them is another matter. */
  verified: boolean;
}

function descendants(node: Nodes): Nodes[] {
  return [node, ...('children' in node ? node.children.flatMap(descendants) : [])];
}

/** The citation links that a reader would see: one inside a code block is only text. */
function findLinks(markdown: string) {
  const nodes = descendants(fromMarkdown(markdown));
  const definitions = nodes.filter((node) => node.type === 'definition');
  return nodes.flatMap((node) => {
    const link =
      node.type === 'linkReference' ? definitions.find((one) => one.identifier === node.identifier) : node;
    if (node.type === 'definition' || (link?.type !== 'link' && link?.type !== 'definition')) return [];
    const { start, end } = node.position ?? {};
    return link.url.startsWith(citationScheme)
      ? { uri: link.url, start: start?.offset, end: end?.offset }
      : [];
  });
}

/** Each distinct citation in an answer, in order. */
export function checkCitations(markdown: string, ledger: Ledger): CheckedCitation[] {
  return [...new Set(findLinks(markdown).map(({ uri }) => uri))].map((uri) => {
    const citation = parseCitation(uri);
    return { uri, verified: citation !== null && ledger.covers(citation) };
  });
}

/** Writes each citation as `(path:lines)`, for a terminal or the clipboard, where the link leads nowhere. */
export function withPlainCitations(markdown: string, checked: readonly CheckedCitation[]): string {
  return findLinks(markdown).reduceRight((text, { uri, start, end }) => {
    const citation = parseCitation(uri);
    const lines = [...new Set([citation?.startLine, citation?.endLine])].join('-');
    const doubt = checked.some((one) => one.uri === uri && one.verified) ? '' : '?';
    return `${text.slice(0, start)}(${doubt}${citation ? `${citation.path}:${lines}` : ''})${text.slice(end)}`;
  }, markdown);
}

/** Holds back a link that is still being written, whose URI would otherwise flash by as text. */
export function withoutOpenLink(markdown: string): string {
  return markdown.replace(/\[(?:\\.|[^[\]\\\n]){0,200}\\?(?:\](?:\([^\s)]*)?)?$/, '');
}
