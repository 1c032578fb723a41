import { t } from 'i18next';
import { keepBusy } from '../../../core/api/idle';
import { currentView, currentWorkspace, show } from '../../app/navigation';
import { notify } from '../../app/notices';
import { currentApi } from '../../app/window-state';
import type { Remark } from '../../diff/slots';
import { saveComment } from './actions';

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
  const { withMentions } = await keepBusy(import('./markdown'));
  const { id } = await api('comments.start', { review: review.name, lines, suggests: false });
  const { body, citations } = withMentions(text);
  await saveComment(review, id, { body, suggestion: null }, citations);
  const open = {
    label: t('comments:showReview'),
    run: () => show({ kind: 'review', review, path: lines.path }),
  };
  notify(t('comments:added'), currentWorkspace() === 'review' ? undefined : open);
}
