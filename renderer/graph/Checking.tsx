import { useTranslation } from 'react-i18next';
import type { Input } from '../../core/api/table';
import { useReadProgress } from '../app/queries';

/** With fewer files than this, parsing ends before a count could be read. */
export const fewestWorthShowing = 20;

type Review = 'graph.review' | 'reading.plan';

/** Says that a change is being checked, and counts the files that have to be parsed first, as for an old commit. */
export function Checking<Name extends Review>({ channel, input }: { channel: Name; input: Input<Name> }) {
  const { t } = useTranslation('graph');
  const progress = useReadProgress<Review>(channel, input as Input<Review>);
  const isCounting = progress && progress.total >= fewestWorthShowing && progress.done < progress.total;
  return isCounting ? t('review.reading', { ...progress }) : t('review.checking');
}
