import { fromMarkdown } from 'mdast-util-from-markdown';
import { escapeLabel, type Permalink } from '../../schemas/citation';
import { shortId } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import type { Answer } from '../answer';
import { type CheckedCitation, findLinks, placeText } from '../citations';
import { code, literal } from '../explain/markdown';
import { descendants, replaceSpans, spanOf } from './markdown-tree';

interface Export {
  question: string;
  answer: Pick<Answer, 'text' | 'citations' | 'withoutModel'>;
  /** By the citation's URI. */
  permalinks: Record<string, Permalink>;
  translate(message: Message): string;
}

function caveatOf({ verified }: CheckedCitation, permalink: Permalink | undefined): Message | null {
  if (!verified) return msg`not verified`;
  if (permalink?.state === 'pushed') return null;
  if (permalink?.state === 'unpushed') return msg`not pushed yet`;
  return permalink?.state === 'no_forge' ? msg`at commit ${shortId(permalink.commit)}` : msg`not committed`;
}

/** Another viewer would fetch a picture's address, and with it whatever a model has put there. */
function withoutEmbeds(markdown: string): string {
  const embeds = descendants(fromMarkdown(markdown)).flatMap((node) => {
    if (node.type === 'html') return { ...spanOf(node), text: escapeLabel(node.value) };
    const isImage = node.type === 'image' || node.type === 'imageReference';
    return isImage ? { ...spanOf(node), text: escapeLabel(node.alt ?? '') } : [];
  });
  return replaceSpans(markdown, embeds, ({ text }) => text);
}

/** An answer for someone who does not have the app, with each citation as a link to its forge. */
export function exportAnswer({ question, answer, permalinks, translate }: Export): string {
  const { text, citations, withoutModel } = answer;
  const body = replaceSpans(text, findLinks(text, citations), (citation) => {
    const permalink = permalinks[citation.uri];
    const place = placeText(citation.uri) || '?';
    const link =
      citation.verified && permalink && 'url' in permalink && `[${escapeLabel(place)}](${permalink.url})`;
    const caveat = caveatOf(citation, permalink);
    return `${link || code(place)}${caveat ? ` (${translate(caveat)})` : ''}`;
  });
  const verified = citations.filter((citation) => citation.verified).length;
  const origin = withoutModel
    ? msg`Written by GitManager, without a model.`
    : msg`Written by a model in GitManager. Citations verified: ${verified} of ${citations.length}. That means that it read the lines, not that what it says of them is true.`;
  const asked = question.split('\n').map((line) => `> ${literal(line)}`.trimEnd());
  return `${asked.join('\n')}\n\n${withoutEmbeds(body)}\n\n---\n\n_${translate(origin)}_\n`;
}
