import { fromMarkdown } from 'mdast-util-from-markdown';
import type { CitationCheck } from '../../schemas/citation';
import type { AssistantAnswer } from '../answer';
import { type CitedRange, citedRange, findLinks } from '../citations';

/** One item of a review, with the lines that it is about. */
export interface Finding {
  id: number;
  /** The item's text, in Markdown. */
  text: string;
  uri: string;
  cited: CitedRange;
  verified: boolean;
}

/** Returns each list item that has a citation as a finding, located at its first citation. */
export function findingsIn({ text, citations }: Pick<AssistantAnswer, 'text' | 'citations'>): Finding[] {
  const items = fromMarkdown(text).children.flatMap((node) => (node.type === 'list' ? node.children : []));
  return items.flatMap((item, id) => {
    const { offset = 0, column = 1 } = item.children[0]?.position?.start ?? {};
    const indent = new RegExp(`\\n {0,${column - 1}}`, 'g');
    const own = offset > 0 ? text.slice(offset, item.position?.end.offset).replace(indent, '\n') : '';
    const [first] = findLinks(own, citations);
    const cited = first && citedRange(first.uri);
    return cited ? { id, text: own, uri: first.uri, cited, verified: first.verified } : [];
  });
}

/**
 * Checks whether the cited lines occur only once in their file, so that they can be found unambiguously after
 * it changes.
 */
export function isUniqueInFile({ state, file, startLine, endLine }: CitationCheck): boolean {
  if (state !== 'current' || !file) return false;
  const lines = file.text.split(/\r?\n/);
  const whole = `\n${lines.join('\n')}\n`;
  const cited = `\n${lines.slice(startLine - 1, endLine).join('\n')}\n`;
  return whole.indexOf(cited) === whole.lastIndexOf(cited);
}
