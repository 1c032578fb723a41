import { t } from 'i18next';
import { linesLabel, parseCitation } from '../../../core/schemas/citation';
import { currentView, currentWorkspace, show } from '../../app/navigation';
import { notify } from '../../app/notices';
import { currentApi } from '../../app/window-state';
import type { Remark } from '../../diff/slots';
import { saveComment } from './actions';

const citationLink = /\[(?:\\.|[^\\\]])*\]\((gitmanager-source:[^)\s]+)\)/g;

/** Writes each citation as `file:line`, which is easier to edit than a link. */
function withMentions(markdown: string) {
  const citations: Record<string, string> = {};
  const body = markdown.replace(citationLink, (link, uri: string) => {
    const cited = parseCitation(uri);
    const label = cited && `${cited.path}:${linesLabel(cited)}`;
    if (!label || !/^[\w.@+/-]+:[\d-]+$/.test(label) || (citations[label] ?? uri) !== uri) return link;
    citations[label] = uri;
    return label;
  });
  return { body, citations };
}

/** Makes a comment of a risk or a finding, in the open review of that change, or else in a new one. */
export async function addRemark({ ends, review: given, lines, text }: Remark): Promise<void> {
  const api = currentApi();
  const view = currentView('review');
  const isOpen = view?.kind === 'review' && (view.span ?? view.review).to === ends.to;
  const target =
    ends.from === undefined
      ? ({ kind: 'commit', rev: ends.to } as const)
      : ({ kind: 'range', from: ends.from, to: ends.to } as const);
  const review = given ?? (isOpen ? view.review : await api('reviews.open', target));
  const { id } = await api('comments.start', { review: review.name, lines, suggests: false });
  const { body, citations } = withMentions(text);
  await saveComment(review, id, { body, suggestion: null }, citations);
  const open = {
    label: t('comments:showReview'),
    run: () => show({ kind: 'review', review, path: lines.path }),
  };
  notify(t('comments:added'), currentWorkspace() === 'review' ? undefined : open);
}
