import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { citationScheme } from '../../schemas/citation';
import { outsideProse } from './find-citations';
import { type MarkdownSpan, replaceSpans, spanOf } from './markdown-tree';

/** A commit id in an answer. `id` is the whole id, or `null` if the repository has no such commit. */
export interface CheckedCommit {
  written: string;
  id: string | null;
}

export function looksLikeCommitId(word: string): boolean {
  return /^(?=.*\d)(?:[0-9a-f]{7,40}|[0-9a-f]{64})$/.test(word) && word !== 'ed25519';
}

/** Finds the words that may be commit ids, in prose or alone in backticks. */
export function findCommitIds(markdown: string, tree: Nodes): (MarkdownSpan & { written: string })[] {
  const others = outsideProse(tree);
  const words = markdown.matchAll(/(?<![\w#/=-]|\w[@.])[0-9a-f]{7,64}(?![\w/-]|\.\w)/g);
  return [...words].flatMap(({ 0: written, index }) => {
    if (!looksLikeCommitId(written)) return [];
    const around = others.find((node) => spanOf(node).start <= index && spanOf(node).end > index);
    if (!around) return { written, start: index, end: index + written.length };
    return around.type === 'inlineCode' && around.value === written ? { written, ...spanOf(around) } : [];
  });
}

/** The start of the address that a commit id has while the window draws it. */
export const commitScheme = `${citationScheme}commit/`;

/** Turns each checked commit id into a link, which the window draws as a chip. */
export function withCommitLinks(markdown: string, commits: readonly CheckedCommit[]): string {
  if (commits.length === 0) return markdown;
  const found = findCommitIds(markdown, fromMarkdown(markdown));
  const checked = found.filter((one) => commits.some(({ written }) => written === one.written));
  return replaceSpans(markdown, checked, ({ written }) => `[${written}](${commitScheme}${written})`);
}
