import { ArrowDownFromLine, ArrowUpFromLine, UnfoldVertical } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Button, IconButton } from '../../ui/Button';
import type { Stretch } from './layout';

const step = 20;

interface FoldBarProps {
  folded: Stretch;
  /** Whether there are lines to go on from, on each side. */
  hasAbove: boolean;
  hasBelow: boolean;
  /** Left out where the folded lines were not read. */
  onUnfold: ((stretch: Stretch) => void) | undefined;
  onFocus(): void;
  style?: CSSProperties;
  children?: ReactNode;
}

/** Stands between hunks, for the unchanged lines there. */
export function FoldBar({ folded, hasAbove, hasBelow, onUnfold, onFocus, style, children }: FoldBarProps) {
  const { t } = useTranslation('diff');
  const { start, count } = folded;
  const isLong = onUnfold && count > step;
  const allLabel = t('unfold.all', { count });
  return (
    <div className="fold-bar line" style={style} onFocusCapture={onFocus}>
      {isLong && hasAbove && (
        <IconButton
          icon={ArrowDownFromLine}
          label={t('unfold.down', { count: step })}
          onClick={() => onUnfold({ start, count: step })}
        />
      )}
      {isLong && hasBelow && (
        <IconButton
          icon={ArrowUpFromLine}
          label={t('unfold.up', { count: step })}
          onClick={() => onUnfold({ start: start + count - step, count: step })}
        />
      )}
      {count > 0 && (
        <Button
          variant="quiet"
          icon={UnfoldVertical}
          aria-label={allLabel}
          title={allLabel}
          disabled={!onUnfold}
          onClick={() => onUnfold?.(folded)}
        >
          {t('unfold.lines', { count })}
        </Button>
      )}
      {children}
    </div>
  );
}
