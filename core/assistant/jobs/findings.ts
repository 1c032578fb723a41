import { fromMarkdown } from 'mdast-util-from-markdown';
import type { CitationCheck } from '../../schemas/citation';
import type { Answer } from '../answer';
import { type CitedPlace, citedPlace, findLinks } from '../citations';

/** One point of a review, and the lines that it is about. */
export interface Finding {
  id: number;
  /** Markdown. */
  text: string;
  uri: string;
  cited: CitedPlace;
  verified: boolean;
}

/** Each list item that cites something. It stands at its first citation. */
export function findingsIn({ text, citations }: Pick<Answer, 'text' | 'citations'>): Finding[] {
  const items = fromMarkdown(text).children.flatMap((node) => (node.type === 'list' ? node.children : []));
  return items.flatMap((item, id) => {
    const { offset = 0, column = 1 } = item.children[0]?.position?.start ?? {};
    const indent = new RegExp(`\\n {0,${column - 1}}`, 'g');
    const own = offset > 0 ? text.slice(offset, item.position?.end.offset).replace(indent, '\n') : '';
    const [first] = findLinks(own, citations);
    const cited = first && citedPlace(first.uri);
    return cited ? { id, text: own, uri: first.uri, cited, verified: first.verified } : [];
  });
}

/** Whether the cited lines are unlike any others in their file, so that a copy found later can only be them. */
export function standsOnce({ state, file, startLine, endLine }: CitationCheck): boolean {
  if (state !== 'current' || !file) return false;
  const lines = file.text.split(/\r?\n/);
  const whole = `\n${lines.join('\n')}\n`;
  const cited = `\n${lines.slice(startLine - 1, endLine).join('\n')}\n`;
  return whole.indexOf(cited) === whole.lastIndexOf(cited);
}
