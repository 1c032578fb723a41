import { type RefObject, use, useEffect } from 'react';
import { type CurrentMatch, FindContext } from '../find';
import type { FileEditors } from './file-editors';
import type { DiffLayout, DiffLine } from './layout';

/** A file that is drawn again does not scroll to a match that it has shown before. */
const reached = new WeakSet<CurrentMatch>();

/** Marks the matches in a file, and brings the current one into view. `reveal` unfolds a line that is not shown. */
export function useFoundLines(
  key: string,
  layout: DiffLayout,
  editors: RefObject<FileEditors | null>,
  reveal: (line: DiffLine) => void,
): void {
  const { pattern, current } = use(FindContext);
  const match = current?.key === key ? current : null;
  useEffect(() => {
    const line = match
      ? layout.lines.find(({ kind, movedFrom, oldNumber, newNumber }) =>
          match.isOld
            ? kind === 'removed' && !movedFrom && oldNumber === match.line
            : kind !== 'removed' && newNumber === match.line,
        )
      : undefined;
    editors.current?.markFound({ pattern, current: line && match ? { line, column: match.column } : null });
    if (!match || !line || reached.has(match)) return;
    const row = Math.max(...layout.columns.map((column) => column.indexOf(line)));
    if (row < 0) return reveal(line);
    // After the list has brought the file to its top.
    const frame = requestAnimationFrame(() => {
      reached.add(match);
      editors.current?.goToMatch(line, row, match.column);
    });
    return () => cancelAnimationFrame(frame);
  }, [pattern, match, layout]);
}
