import { ArrowDownFromLine, ArrowUpFromLine, UnfoldVertical } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Button, IconButton } from '../../ui/Button';
import type { ContextRange } from './layout';

const step = 20;

interface FoldBarProps {
  folded: ContextRange;
  /** Whether any lines are shown above the bar, and below it. */
  hasAbove: boolean;
  hasBelow: boolean;
  /** Left out where the folded lines were not read. */
  onUnfold: ((range: ContextRange) => void) | undefined;
  onFocus(): void;
  style?: CSSProperties;
  children?: ReactNode;
}

/** The bar between two hunks, with buttons to unfold the unchanged lines there. */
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
