import type { ViewOf } from '../../app/navigation';
import { useRead } from '../../app/queries';
import { useOutline } from '../../diff/queries';
import { useViewedMarks } from '../../diff/viewed-marks';

/** The commits whose diff is what the author changed after the view's `since`. It is idle if there is none. */
export function useSinceDiff({ review: { name, from, to }, since, span }: ViewOf<'review'>) {
  const isAsked = since !== undefined && !span;
  const query = useRead(
    'reviews.since',
    { review: name, since: since ?? to, now: { from, to } },
    { enabled: isAsked },
  );
  return isAsked ? query : null;
}

/** A mark is for a file's whole change, also where only the latest part is shown. Single commits have their own. */
export function useReviewMarks({ review: { name, from, to }, span }: ViewOf<'review'>) {
  const whole = useOutline({ kind: 'compare', from, to }, true);
  const wholeFiles = span || whole.isPlaceholderData ? undefined : whole.data?.sections[0]?.files;
  return useViewedMarks(span ? `${span.from ?? ''}..${span.to}` : name, {
    tip: span ? undefined : to,
    wholeFiles,
  });
}
