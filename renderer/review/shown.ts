import { useMemo } from 'react';
import type { ViewOf } from '../app/navigation';
import { useRead } from '../app/queries';
import { entriesOf } from '../diff/entry';
import { useOutline } from '../diff/queries';
import { useReviewMarks, useSinceDiff } from './since/since';

/**
 * The two commits whose difference a review shows now. While the changes since an earlier tip are being worked out, or
 * if that failed, the two are the same and `waiting` is that query.
 */
export function useEnds(view: ViewOf<'review'>) {
  const since = useSinceDiff(view);
  const { from, to } = since
    ? (since.data ?? { from: view.review.to, to: view.review.to })
    : (view.span ?? view.review);
  return { ends: { from, to }, waiting: since && !since.data ? since : null };
}

/** What the left pane and the diff both show of a review. */
export function useShown(view: ViewOf<'review'>) {
  const { ends, waiting } = useEnds(view);
  const query = useOutline({ kind: 'compare', ...ends }, true);
  const outline = waiting || query.isPlaceholderData ? undefined : query.data;
  const sizes = useRead('reading.sizes', ends).data;
  const entries = useMemo(() => (outline ? entriesOf(outline) : []), [outline]);
  const marks = useReviewMarks(view);
  return { ends, query: waiting ?? query, isReady: outline !== undefined, entries, sizes, marks };
}
