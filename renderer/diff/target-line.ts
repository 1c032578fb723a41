import { useEffect, useEffectEvent } from 'react';
import { show, type ViewOf } from '../app/navigation';
import { createRepositoryStore } from '../app/window-state';
import type { DiffLayout } from './lines/layout';

interface TargetLine {
  path: string;
  line: number;
  /** The line is counted in the file as it was before. */
  isOld: boolean;
}

const useTarget = createRepositoryStore<{ target: TargetLine | null }>(() => ({ target: null }));

/** Scrolls the diff to a file, and puts the cursor on the first change at or after a line of it. */
export function showInDiff(view: ViewOf<'commit' | 'compare' | 'working'>, target: TargetLine): void {
  useTarget.setState({ target });
  show({ ...view, path: target.path }, { replace: true });
}

export function useTargetLine(path: string, { columns }: DiffLayout, goTo: (row: number) => void): void {
  const target = useTarget(({ target }) => (target?.path === path ? target : null));
  const arrive = useEffectEvent(({ line, isOld }: TargetLine) => {
    const column = (isOld ? columns[0] : columns.at(-1)) ?? [];
    const row = column.findIndex(
      (shown) => shown?.change && (isOld ? shown.oldNumber : shown.newNumber) >= line,
    );
    useTarget.setState({ target: null });
    goTo(row < 0 ? column.length - 1 : row);
  });
  useEffect(() => {
    // After the list has brought the file to its top.
    const frame = target && requestAnimationFrame(() => arrive(target));
    return () => cancelAnimationFrame(frame ?? 0);
  }, [target]);
}
