import { t } from 'i18next';
import type { NotChecked } from '../../core/schemas/graph';
import { describeNotChecked } from '../../core/schemas/not-checked';
import { translateMessage } from '../app/language';
import { visibleName } from '../ui/PathLabel';

/** Says in a few words how much a review could not check. */
export function summariseGaps(gaps: readonly NotChecked[]): string {
  const count = gaps.reduce((sum, { pathCount }) => sum + pathCount, 0);
  return count > 0 ? t('graph:review.notChecked', { count }) : t('graph:review.partlyChecked');
}

/** A sentence for each reason. */
export function describeGaps(gaps: readonly NotChecked[]): string[] {
  return gaps.map((gap) => visibleName(translateMessage(describeNotChecked(gap))));
}
