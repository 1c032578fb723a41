import { useTranslation } from 'react-i18next';
import type { NotChecked as Gap } from '../../core/schemas/graph';
import { describeGaps, summariseGaps } from '../graph/not-checked';

/** One quiet line for all that the graph could not check, which opens to say why. */
export function NotChecked({ gaps }: { gaps: readonly Gap[] }) {
  useTranslation();
  return (
    gaps.length > 0 && (
      <details className="review-foot dim small">
        <summary className="ellipsis">{summariseGaps(gaps)}</summary>
        {describeGaps(gaps).map((text) => (
          <p key={text}>{text}</p>
        ))}
      </details>
    )
  );
}
