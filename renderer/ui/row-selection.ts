import { useState } from 'react';
import type { RowPick } from './VirtualList';

/** The selection of a list in which several rows can be picked. Rows are known by their keys, so they can move. */
export function useRowSelection(keys: readonly string[], firstActive = 0) {
  const [state, setState] = useState<{ picked: ReadonlySet<string>; anchor?: string; cursor?: string }>({
    picked: new Set(),
  });
  const found = keys.indexOf(state.cursor ?? '');
  const active = found < 0 ? firstActive : found;
  const listed = keys.filter((key) => state.picked.has(key));
  const selected: ReadonlySet<string> = new Set(listed.length > 0 ? listed : keys.slice(active, active + 1));

  function pick(index: number, { range, toggle }: Partial<RowPick> = {}) {
    const cursor = keys[index];
    if (cursor === undefined) return;
    const anchor = range ? (state.anchor ?? keys[active] ?? cursor) : cursor;
    const start = Math.max(0, keys.indexOf(anchor));
    const run = new Set(keys.slice(Math.min(start, index), Math.max(start, index) + 1));
    setState({ picked: toggle && !range ? selected.symmetricDifference(run) : run, anchor, cursor });
  }

  const isSelected = (index: number) => selected.has(keys[index] ?? '');
  return {
    active,
    selected,
    isSelected,
    pick,
    /** For a menu or a drag: the whole selection if the row is in it, and otherwise that row, which it picks. */
    takeAt(index: number): ReadonlySet<string> {
      if (isSelected(index)) return selected;
      pick(index);
      return new Set(keys.slice(index, index + 1));
    },
    /** Holds on to the rows that are selected by default, before they move. */
    hold: () => setState({ ...state, picked: selected, cursor: keys[active] ?? '' }),
  };
}
