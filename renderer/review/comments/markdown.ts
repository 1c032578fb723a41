import { t } from 'i18next';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { rangeText } from '../../../core/assistant/citations';
import { withoutEmbeds } from '../../../core/assistant/citing/export';
import { replaceSpans, spanOf } from '../../../core/assistant/citing/markdown-tree';
import { escapeMarkdown, inlineCode } from '../../../core/assistant/explain/markdown';
import { escapeLabel, linesLabel, type Permalink, parseCitation } from '../../../core/schemas/citation';
import { type CommentPlace, lineMention, type StoredComment } from '../../../core/schemas/comments';
import { shortId } from '../../../core/schemas/git';
import type { ResolvedReview } from '../../../core/schemas/reading-plan';

function proseOf(node: Nodes): Nodes[] {
  if (node.type === 'text') return [node];
  return 'children' in node && !node.type.startsWith('link') ? node.children.flatMap(proseOf) : [];
}

/** Replaces each `file:line` that has a citation, except in code and in links. */
export function replaceMentions(
  body: string,
  citations: Record<string, string>,
  write: (label: string, uri: string) => string,
): string {
  // Markdown reads the underscores of `__init__.py` as emphasis, so a mention only has to end in prose.
  const prose = proseOf(fromMarkdown(body)).map(spanOf);
  const mentions = [...body.matchAll(lineMention)].flatMap(({ 0: label, index: start }) => {
    const [uri, end] = [citations[label], start + label.length];
    return uri && prose.some((span) => span.start < end && end <= span.end) ? { start, end, label, uri } : [];
  });
  return replaceSpans(body, mentions, ({ label, uri }) => write(label, uri));
}

const citationLink = /\[(?:\\.|[^\\\]])*\]\((gitmanager-source:[^)\s]+)\)/g;

/**
 * Writes each citation as `file:line`, which is easier to edit than a link. One that cannot be written so, such as
 * that of a name with a space, stays a link.
 */
export function withMentions(markdown: string) {
  const citations: Record<string, string> = {};
  const body = markdown.replace(citationLink, (link, uri: string) => {
    const label = rangeText(uri);
    if (!parseCitation(uri)) return label;
    if (label.match(lineMention)?.[0] !== label || (citations[label] ?? uri) !== uri) return link;
    citations[label] = uri;
    return label;
  });
  return { body, citations };
}

function fenced(info: string, code: string): string {
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}${info}\n${code}${code ? '\n' : ''}${fence}`;
}

/** A code block that was left open would take in all the comments after it. */
function withClosedFence(body: string): string {
  const last = fromMarkdown(`${body}\n\nend`).children.at(-1);
  return last?.type === 'code' ? `${body}\n${/[`~]+/.exec(body.slice(spanOf(last).start))?.[0]}` : body;
}

function citationText(uri: string, permalink: Permalink | undefined): string {
  const cited = parseCitation(uri);
  if (!cited) return '';
  const label = `${cited.path}:${linesLabel(cited)}`;
  if (permalink?.state === 'pushed') return `[${escapeLabel(label)}](${permalink.url})`;
  return inlineCode(cited.rev ? `${label} @ ${shortId(cited.rev)}` : label);
}

interface Export {
  review: ResolvedReview;
  comments: readonly StoredComment[];
  places: Record<string, CommentPlace | null>;
  permalinks: Record<string, Permalink>;
}

/** Formats a review's comments for someone without the app, by file and line. */
export function exportComments({ review, comments, places, permalinks }: Export): string {
  const sections = comments
    .map((comment) => ({
      ...comment,
      place: places[comment.id],
      where: places[comment.id] ?? comment.anchor,
    }))
    .sort(
      (one, other) =>
        one.where.path.localeCompare(other.where.path) || one.where.startLine - other.where.startLine,
    )
    .flatMap(({ text, anchor, place, where, citations, isResolved }) => {
      if (!text) return [];
      const isOutdated = !place || place.state === 'removed';
      const at = isOutdated ? anchor : where;
      const notes = [
        at.side === 'old' && t('comments:export.oldSide'),
        isOutdated && t('comments:export.outdated', { id: shortId(anchor.commit) }),
        place?.state === 'edited' && t('comments:export.edited', { id: shortId(anchor.commit) }),
        isResolved && t('comments:export.resolved'),
      ].filter(Boolean);
      const write = (_: string, uri: string) => citationText(uri, permalinks[uri]);
      const body = replaceMentions(text.body, citations, write).replace(citationLink, write);
      return [
        `## ${inlineCode(`${at.path}:${linesLabel(at)}`)}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`,
        fenced(/\.(\w+)$/.exec(at.path)?.[1] ?? '', anchor.lines.join('\n')),
        ...(body ? [withClosedFence(withoutEmbeds(body))] : []),
        ...(text.suggestion === null ? [] : [fenced('suggestion', text.suggestion)]),
      ];
    });
  const range = review.from ? `${shortId(review.from)}..${shortId(review.to)}` : shortId(review.to);
  const title = `# ${t('comments:export.title', { title: escapeMarkdown(review.title) })}`;
  return `${[title, inlineCode(range), ...sections].join('\n\n')}\n`;
}
