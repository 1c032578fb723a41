import { ChevronDown, ChevronRight } from 'lucide-react';
import type { CSSProperties } from 'react';
import { useTranslation } from 'react-i18next';
import type { Fold, Move } from '../../../core/schemas/reading-plan';
import { shortestUniquePaths } from '../../../core/schemas/unique-paths';
import { visibleName } from '../../ui/PathLabel';
import type { ProvedLines } from './layout';

function Label({ fold }: { fold: Fold }) {
  const { t } = useTranslation('diff');
  if (fold.kind === 'formatting') return t('proved.formatting');
  if (fold.kind !== 'renamed')
    return (
      <>
        <code>{visibleName(fold.name)}</code> {t(`proved.${fold.kind}`)}
      </>
    );
  return fold.names.map(([old, now], index) => (
    <span key={old + now}>
      {index > 0 && ', '}
      <code>{old}</code> {t('proved.renamed')} <code>{now}</code>
    </span>
  ));
}

interface ProofBarProps {
  /** The file that it is in. */
  path: string;
  proved: ProvedLines;
  onToggle(fold: Fold): void;
  /** Goes to the other end of a move. */
  onFollow(fold: Move): void;
  style?: CSSProperties;
}

/** The line that stands for moved, renamed or formatted lines, and opens them. */
export function ProofBar({
  path,
  proved: { fold, count, isOpen, isFirst },
  onToggle,
  onFollow,
  style,
}: ProofBarProps) {
  const { t } = useTranslation('diff');
  const isMove = 'other' in fold;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const words = isMove && isFirst && fold.rebound;
  const rebound = words && t('proved.rebound', { count: words.length, words: visibleName(words.join(', ')) });
  function size() {
    if (!isMove) return t(fold.kind === 'renamed' ? 'proved.nothingElse' : 'unfold.lines', { count });
    if (!isFirst) return '';
    const all = fold.parts.reduce((sum, { removed, added }) => sum + removed.length + added.length, 0);
    if (fold.kind === 'movedTo')
      return fold.edited ? t('proved.editedThere', { count: all }) : t('proved.same', { count: all });
    return t(fold.edited ? 'proved.sameAndEdited' : 'proved.same', { count: all, edited: fold.edited });
  }
  return (
    <div className="proof-bar line" style={style}>
      <button type="button" className="line" aria-expanded={isOpen} onClick={() => onToggle(fold)}>
        <Chevron className="dim" />
        <span className={isMove && !isFirst ? 'ellipsis dim' : 'ellipsis'}>
          {isMove && !isFirst ? t('proved.more', { count }) : <Label fold={fold} />}
        </span>
      </button>
      {isMove && isFirst && (
        <button
          type="button"
          className="chip"
          title={visibleName(fold.other.path)}
          onClick={() => onFollow(fold)}
        >
          <span className="ellipsis">
            {visibleName(
              shortestUniquePaths([path, fold.other.path]).get(fold.other.path) ?? fold.other.path,
            )}
          </span>
          <span className="lines">:{[...new Set([fold.other.start, fold.other.end - 1])].join('-')}</span>
        </button>
      )}
      {rebound && (
        <span className="warn small ellipsis rebound" title={rebound}>
          {rebound}
        </span>
      )}
      <span className="push dim small">{size()}</span>
    </div>
  );
}
