import { type ReactNode, useState } from 'react';
import { fileMenuItems } from '../app/desktop';
import { VirtualList } from '../ui/VirtualList';
import { openFile } from './state';

export interface ResultRow {
  content: ReactNode;
  /** The lines that picking it shows. */
  place?: Parameters<typeof openFile>[0];
  /** What a click or Enter does, for a row with no place. */
  run?(): unknown;
}

/** Moving through it shows each result, and Enter puts the keyboard there. Back skips those passed on the way. */
export function ResultList({ label, rows }: { label: string; rows: readonly ResultRow[] }) {
  const [active, setActive] = useState(-1);
  return (
    <VirtualList
      label={label}
      count={rows.length}
      active={Math.min(active, rows.length - 1)}
      onPick={(index, { byKeyboard }) => {
        const { place, run } = rows[index] ?? {};
        setActive(index);
        if (place) openFile(place, { preview: true, replace: byKeyboard && active >= 0 });
        else if (!byKeyboard) run?.();
      }}
      onActivate={(index) => {
        const { place, run } = rows[index] ?? {};
        if (place) openFile(place);
        else run?.();
      }}
      menuFor={(index) => (rows[index]?.place ? fileMenuItems(rows[index].place.path) : [])}
    >
      {(index) => rows[index]?.content}
    </VirtualList>
  );
}
