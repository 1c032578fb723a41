import { type ReactNode, useEffect, useRef, useState } from 'react';
import { fileMenuItems } from '../app/desktop';
import { VirtualList } from '../ui/VirtualList';
import { openFile, useExplore } from './state';

export interface ResultRow {
  content: ReactNode;
  /** The lines that picking it shows. */
  place?: Parameters<typeof openFile>[0];
  /** What a click or Enter does, for a row with no place. */
  run?(): unknown;
}

interface ResultListProps {
  label: string;
  /** What was searched for. */
  text: string;
  rows: readonly ResultRow[];
}

/** Moving through it shows each result, and Enter puts the keyboard there. Back skips those passed on the way. */
export function ResultList({ label, text, rows }: ResultListProps) {
  const [active, setActive] = useState(-1);
  const list = useRef<HTMLDivElement>(null);

  function pick(index: number, byKeyboard: boolean) {
    const { place, run } = rows[index] ?? {};
    setActive(index);
    if (place) openFile(place, { preview: true, replace: byKeyboard && active >= 0 });
    else if (!byKeyboard) run?.();
  }

  const isEntered = useExplore(({ entered }) => entered === text);
  useEffect(() => {
    if (!isEntered) return;
    useExplore.setState({ entered: undefined });
    list.current?.focus();
    pick(0, true);
  }, [isEntered]);

  return (
    <VirtualList
      ref={list}
      label={label}
      count={rows.length}
      active={Math.min(active, rows.length - 1)}
      onPick={(index, { byKeyboard }) => pick(index, byKeyboard)}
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
