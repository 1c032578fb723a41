import { MessageSquare } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { ChangedFile } from '../../../core/schemas/git';
import type { ViewOf } from '../../app/navigation';
import { useRead } from '../../app/queries';
import type { ReviewSlotProps } from '../slots';
import { CommentList } from './CommentList';
import { isInFile, usePlacedComments } from './placed';

export function useCommentsTab(props: ReviewSlotProps) {
  const { t } = useTranslation('comments');
  const count = useRead('comments.list', { review: props.view.review.name }).data?.comments.length;
  return [{ id: 'comments', title: t('title'), count, render: () => <CommentList {...props} /> }];
}

/** How many of a file's comments are not resolved, if any. */
export function CommentCount({ view, file }: { view: ViewOf<'review'>; file: ChangedFile }) {
  const { t } = useTranslation('comments');
  const count = usePlacedComments(view).comments.filter(
    (one) => !one.isResolved && isInFile(one, file),
  ).length;
  if (count === 0) return null;
  return (
    <span className="comment-count accent small" role="img" aria-label={t('count', { count })}>
      <MessageSquare />
      {count}
    </span>
  );
}
