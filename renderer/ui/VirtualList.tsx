import { useVirtualizer } from '@tanstack/react-virtual';
import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  type RefObject,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
} from 'react';
import type { MenuItem } from '../app/menu-item';
import { isFocusWaitingFor } from './focus';
import { openContextMenu, openMenuAt } from './Menu';
import { type RowDrag, useRowDrag } from './row-drag';

export const rowHeight = 24;

/** How a row was picked. */
export interface RowPick {
  /** Shift: extend the selection to here. */
  range: boolean;
  /** Ctrl or ⌘: add this row to the selection, or take it out. */
  toggle: boolean;
  byKeyboard: boolean;
}

interface VirtualListProps {
  label: string;
  count: number;
  /** The row that the keyboard is on, which is kept in view. -1 for none. */
  active: number;
  /** Names the active row's item, so that rows arriving above it do not pull the view back to it. */
  activeKey?: unknown;
  /** The scrolling element. */
  ref?: RefObject<HTMLDivElement | null>;
  /** Makes it a list in which several rows can be selected. */
  isSelected?(index: number): boolean;
  onPick(index: number, pick: RowPick): void;
  /** Enter, or a double click. */
  onActivate?(index: number): void;
  menuFor?(index: number): MenuItem[];
  /** Sees each key first. The list ignores one whose default it prevents. */
  onKeyDown?(event: KeyboardEvent): void;
  /** Keys that go to `onKeyDown` although a command has them as its shortcut. */
  ownKeys?: readonly string[];
  drag?: RowDrag | undefined;
  onVisibleRange?(first: number, last: number): void;
  /** In pixels. The list's own style must set `--row` to the same. */
  rowHeight?: number;
  /** Fills this many columns from the top down, and draws every row. It is for a short list that then fits whole. */
  columns?: number;
  className?: string;
  children(index: number): ReactNode;
}

/** A list of any length with rows of one height, which works from the keyboard. */
export function VirtualList(props: VirtualListProps) {
  const { label, count, active, isSelected, onPick, onActivate, menuFor, className = '', children } = props;
  const { columns = 1 } = props;
  const perColumn = Math.ceil(count / columns);
  const id = useId();
  const dragPropsOf = useRowDrag(props.drag);
  const ownScroller = useRef<HTMLDivElement>(null);
  const keyedTo = useRef(-1);
  const scroller = props.ref ?? ownScroller;
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => props.rowHeight ?? rowHeight,
    overscan: columns > 1 ? count : 10,
  });
  const rows = virtualizer.getVirtualItems();
  const [first, last] = [rows[0]?.index ?? 0, rows.at(-1)?.index ?? -1];

  const reportRange = useEffectEvent((from: number, to: number) => props.onVisibleRange?.(from, to));
  useEffect(() => void reportRange(first, last), [first, last]);
  const revealActive = useEffectEvent(() => {
    // Scrolling forces a layout, so for a row that is already rendered it waits until the next frame.
    if (active >= first && active <= last) requestAnimationFrame(() => virtualizer.scrollToIndex(active));
    // A far row that something else chose is shown with the rows around it.
    else virtualizer.scrollToIndex(active, { align: active === keyedTo.current ? 'auto' : 'center' });
  });
  const activeKey = active < 0 ? undefined : (props.activeKey ?? active);
  useEffect(() => {
    if (activeKey !== undefined && columns === 1) revealActive();
  }, [activeKey, columns]);
  useEffect(() => {
    if (isFocusWaitingFor(scroller.current)) scroller.current?.focus();
  }, [scroller]);

  function onKeyDown(event: KeyboardEvent<HTMLDivElement>) {
    props.onKeyDown?.(event);
    if (event.defaultPrevented || event.target !== event.currentTarget || event.altKey || count === 0) return;
    const page = Math.max(
      1,
      Math.floor(event.currentTarget.clientHeight / (props.rowHeight ?? rowHeight)) - 1,
    );
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      Home: -count,
      End: count,
      ...(columns > 1 && active >= perColumn && { ArrowLeft: -perColumn }),
      ...(active < perColumn * (columns - 1) && columns > 1 && { ArrowRight: perColumn }),
    };
    const step = steps[event.key];
    if (step) {
      const target = Math.max(0, Math.min(count - 1, active + step));
      keyedTo.current = target;
      onPick(target, { range: event.shiftKey, toggle: false, byKeyboard: true });
    } else if (active >= 0 && event.key === 'Enter' && !event.ctrlKey && !event.metaKey) {
      onActivate?.(active);
    } else if (
      active >= 0 &&
      menuFor &&
      (event.key === 'ContextMenu' || (event.key === 'F10' && event.shiftKey))
    ) {
      const row = (document.getElementById(`${id}-${active}`) ?? event.currentTarget).getBoundingClientRect();
      openMenuAt(row.left + 32, row.bottom, menuFor(active));
    } else {
      return;
    }
    event.preventDefault();
  }

  function pickWith(event: MouseEvent, index: number) {
    onPick(index, { range: event.shiftKey, toggle: event.ctrlKey || event.metaKey, byKeyboard: false });
  }

  return (
    <div
      ref={scroller}
      className={`list ${className}`}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-multiselectable={isSelected !== undefined}
      aria-activedescendant={active >= first && active <= last ? `${id}-${active}` : undefined}
      data-own-keys={props.ownKeys?.join(' ')}
      onKeyDown={onKeyDown}
    >
      <div
        className={columns > 1 ? 'list-columns' : undefined}
        style={
          columns > 1
            ? { gridTemplate: `repeat(${perColumn}, auto) / repeat(${columns}, minmax(0, 1fr))` }
            : { height: virtualizer.getTotalSize(), paddingTop: rows[0]?.start }
        }
      >
        {rows.map(({ index }) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus and takes the keys
          <div
            key={index}
            id={`${id}-${index}`}
            className="row"
            role="option"
            aria-selected={isSelected ? isSelected(index) : index === active}
            aria-posinset={index + 1}
            aria-setsize={count}
            data-active={index === active}
            {...dragPropsOf(index)}
            onClick={(event) => pickWith(event, index)}
            onDoubleClick={() => onActivate?.(index)}
            onContextMenu={(event) => menuFor && openContextMenu(event, menuFor(index))}
          >
            {children(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
