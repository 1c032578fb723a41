import { fromMarkdown } from 'mdast-util-from-markdown';
import { escapeLabel, type Permalink } from '../../schemas/citation';
import { shortId } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import type { AssistantAnswer } from '../answer';
import { type CheckedCitation, countCitations, findLinks, rangeText } from '../citations';
import { escapeMarkdown, inlineCode } from '../explain/markdown';
import { descendants, replaceSpans, spanOf } from './markdown-tree';

interface Export {
  question: string;
  answer: Pick<AssistantAnswer, 'text' | 'citations' | 'withoutModel'>;
  /** The permalinks, keyed by citation URI. */
  permalinks: Record<string, Permalink>;
  translate(message: Message): string;
}

function caveatOf({ verified, notFound }: CheckedCitation, permalink: Permalink | undefined): Message | null {
  if (notFound) return msg`not in these lines: ${notFound.map(inlineCode).join(', ')}`;
  if (!verified) return msg`not verified`;
  if (permalink?.state === 'pushed') return null;
  if (permalink?.state === 'unpushed') return msg`not pushed yet`;
  return permalink?.state === 'no_forge' ? msg`at commit ${shortId(permalink.commit)}` : msg`not committed`;
}

/**
 * Replaces images and HTML with text. Another viewer would fetch an image's URL, and so leak whatever a model
 * put in it.
 */
export function withoutEmbeds(markdown: string): string {
  const embeds = descendants(fromMarkdown(markdown)).flatMap((node) => {
    if (node.type === 'html') return { ...spanOf(node), text: escapeLabel(node.value) };
    const isImage = node.type === 'image' || node.type === 'imageReference';
    return isImage ? { ...spanOf(node), text: escapeLabel(node.alt ?? '') } : [];
  });
  return replaceSpans(markdown, embeds, ({ text }) => text);
}

/** Formats an answer for someone without the app, with each citation as a link to the forge. */
export function exportAnswer({ question, answer, permalinks, translate }: Export): string {
  const { text, citations, withoutModel } = answer;
  const body = replaceSpans(text, findLinks(text, citations), (citation) => {
    const permalink = permalinks[citation.uri];
    const range = rangeText(citation.uri) || '?';
    const link =
      citation.verified && permalink && 'url' in permalink && `[${escapeLabel(range)}](${permalink.url})`;
    const caveat = caveatOf(citation, permalink);
    return `${link || inlineCode(range)}${caveat ? ` (${translate(caveat)})` : ''}`;
  });
  const { read } = countCitations(citations);
  const origin = withoutModel
    ? msg`Written by GitManager, without a model.`
    : msg`Written by a model in GitManager. Citations whose lines it read: ${read} of ${citations.length}. The answer itself is not verified.`;
  const asked = question.split('\n').map((line) => `> ${escapeMarkdown(line)}`.trimEnd());
  return `${asked.join('\n')}\n\n${withoutEmbeds(body)}\n\n---\n\n_${translate(origin)}_\n`;
}
