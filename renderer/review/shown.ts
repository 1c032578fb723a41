import { useMemo } from 'react';
import type { ViewOf } from '../app/navigation';
import { useRead } from '../app/queries';
import { entriesOf } from '../diff/entry';
import { useOutline } from '../diff/queries';
import { useViewedMarks } from '../diff/viewed-marks';

/** The two commits whose difference a review shows now. */
export function endsOf({ review, span }: ViewOf<'review'>): { from: string | null; to: string } {
  const { from, to } = span ?? review;
  return { from, to };
}

/** What the left pane and the diff both show of a review. */
export function useShown(view: ViewOf<'review'>) {
  const ends = endsOf(view);
  const query = useOutline({ kind: 'compare', ...ends }, true);
  const outline = query.isPlaceholderData ? undefined : query.data;
  const sizes = useRead('reading.sizes', ends).data;
  const entries = useMemo(() => (outline ? entriesOf(outline) : []), [outline]);
  const marks = useViewedMarks(view.review.name);
  return { ends, query, isReady: outline !== undefined, entries, sizes, marks };
}
