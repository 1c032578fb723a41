import { t } from 'i18next';
import type { NotChecked } from '../../core/schemas/graph';
import { describeNotChecked } from '../../core/schemas/not-checked';
import { translateMessage } from '../app/language';
import { visibleName } from '../ui/PathLabel';

/** Says in a few words how much a review could not check. Files that only mention a changed name are told apart. */
export function summariseGaps(gaps: readonly NotChecked[]): string {
  const { mentioning = [], unchecked = [] } = Object.groupBy(gaps, ({ reason }) =>
    reason === 'unsupported' || reason === 'prose' ? 'mentioning' : 'unchecked',
  );
  const filesIn = (own: NotChecked[]) => ({ count: own.reduce((sum, { pathCount }) => sum + pathCount, 0) });
  const ofUnchecked =
    filesIn(unchecked).count > 0
      ? t('graph:review.notChecked', filesIn(unchecked))
      : t('graph:review.partlyChecked');
  return [
    ...(unchecked.length > 0 ? [ofUnchecked] : []),
    ...(mentioning.length > 0 ? [t('graph:review.mentioning', filesIn(mentioning))] : []),
  ].join(' · ');
}

/** A sentence for each reason. */
export function describeGaps(gaps: readonly NotChecked[]): string[] {
  return gaps.map((gap) => visibleName(translateMessage(describeNotChecked(gap))));
}
