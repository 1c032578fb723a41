import { type KeyboardEvent, type PointerEvent, useRef } from 'react';
import { useTranslation } from 'react-i18next';

const keyStep = 32;

interface SplitterProps {
  /** The name of the pane that it resizes. */
  name: string;
  width: number;
  limits: { width: number; minWidth: number };
  /** The pane is to its right. */
  isBeforePane?: boolean;
  /** Gets 0 when the pane is dragged shut. */
  onResize(width: number): void;
}

/** Resizes a pane by dragging or with the arrow keys. Enter or a double click folds and unfolds it. */
export function Splitter({ name, width, limits, isBeforePane = false, onResize }: SplitterProps) {
  const { t } = useTranslation('window');
  const direction = isBeforePane ? -1 : 1;
  const dragStart = useRef({ x: 0, width });
  const toggle = () => onResize(width === 0 ? limits.width : 0);

  function onPointerDown(event: PointerEvent) {
    event.currentTarget.setPointerCapture(event.pointerId);
    dragStart.current = { x: event.clientX, width };
  }

  function onPointerMove({ currentTarget, pointerId, clientX }: PointerEvent) {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const wanted = Math.round(dragStart.current.width + direction * (clientX - dragStart.current.x));
    onResize(wanted < limits.minWidth / 2 ? 0 : Math.max(wanted, limits.minWidth));
  }

  function onKeyDown({ key, altKey }: KeyboardEvent) {
    if (key === 'Enter') toggle();
    if (altKey || (key !== 'ArrowLeft' && key !== 'ArrowRight')) return;
    const change = direction * (key === 'ArrowRight' ? keyStep : -keyStep);
    onResize(change < 0 && width <= limits.minWidth ? 0 : Math.max(width + change, limits.minWidth));
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: an <hr> cannot be a control
    <div
      className="splitter"
      role="separator"
      tabIndex={0}
      aria-orientation="vertical"
      aria-label={t('resizePane', { name })}
      aria-valuenow={width}
      aria-valuemin={0}
      aria-valuemax={innerWidth}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onDoubleClick={toggle}
      onKeyDown={onKeyDown}
    />
  );
}
