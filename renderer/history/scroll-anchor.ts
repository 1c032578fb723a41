import { type RefObject, useEffect, useLayoutEffect, useRef } from 'react';
import { rowHeight } from '../ui/VirtualList';
import type { HistoryRows } from './rows';

/** Keeps the same commits in view when rows come or go above them, unless the list is at its top. */
export function useScrollAnchor(list: RefObject<HTMLElement | null>, rows: HistoryRows): void {
  const seen = useRef({ rows, top: 0 });
  useEffect(() => {
    const element = list.current;
    // Recorded on each scroll, since the browser has already clamped it by the time a shorter list is
    // rendered.
    const note = () => {
      seen.current.top = element?.scrollTop ?? 0;
    };
    element?.addEventListener('scroll', note);
    return () => element?.removeEventListener('scroll', note);
  }, [list]);
  useLayoutEffect(() => {
    const { rows: before, top } = seen.current;
    seen.current.rows = rows;
    if (!list.current || top === 0) return;
    let kept = Math.floor(top / rowHeight);
    while (kept < before.length && rows.indexOf(before.at(kept)?.id) < 0) kept++;
    const shift = kept < before.length ? rows.indexOf(before.at(kept)?.id) - kept : 0;
    if (shift === 0) return;
    seen.current.top = top + shift * rowHeight;
    list.current.scrollTop = seen.current.top;
  }, [list, rows]);
}
