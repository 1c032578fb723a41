import { useEffect, useEffectEvent } from 'react';
import { show, type ViewOf } from '../app/navigation';
import { createVisitStore } from '../app/window-state';
import type { Layout } from './lines/layout';

interface WantedLine {
  path: string;
  line: number;
  /** The line is counted in the file as it was before. */
  isOld: boolean;
}

const useWanted = createVisitStore<{ wanted: WantedLine | null }>(() => ({ wanted: null }));

/** Scrolls the diff to a file, and puts the cursor on the first change at or after a line of it. */
export function showInDiff(view: ViewOf<'commit' | 'compare' | 'working'>, wanted: WantedLine): void {
  useWanted.setState({ wanted });
  show({ ...view, path: wanted.path }, { replace: true });
}

export function useWantedLine(path: string, { columns }: Layout, goTo: (row: number) => void): void {
  const wanted = useWanted(({ wanted }) => (wanted?.path === path ? wanted : null));
  const arrive = useEffectEvent(({ line, isOld }: WantedLine) => {
    const column = (isOld ? columns[0] : columns.at(-1)) ?? [];
    const row = column.findIndex(
      (shown) => shown?.change && (isOld ? shown.oldNumber : shown.newNumber) >= line,
    );
    useWanted.setState({ wanted: null });
    goTo(row < 0 ? column.length - 1 : row);
  });
  useEffect(() => {
    // After the list has brought the file to its top.
    const frame = wanted && requestAnimationFrame(() => arrive(wanted));
    return () => cancelAnimationFrame(frame ?? 0);
  }, [wanted]);
}
