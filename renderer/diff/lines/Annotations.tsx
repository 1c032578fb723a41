import { hashKey } from '@tanstack/react-query';
import { Fragment, type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import type { Entry } from '../entry';
import type { Annotation } from '../slots';
import { diffAnnotations } from '../slots';
import type { Layout, Line, Stretch } from './layout';
import type { Sheet } from './sheet';

/** The annotations to show in a file, and the ranges to unfold so that all their lines are visible. */
export function useAnnotations(entry: Entry, lines: readonly Line[]) {
  const all = diffAnnotations.useResults({ entry, lines });
  const ranges = all.flatMap(({ lines: own }): Stretch[] =>
    own[0] ? [{ start: own[0].newNumber, count: own.length }] : [],
  );
  // A new array would lay the whole file out again, so the last one is kept while it holds the same ranges.
  const annotated = useMemo(() => ranges, [hashKey(ranges)]);
  return { annotations: all.filter(({ isHidden }) => !isHidden), annotated };
}

/** The annotations that have no lines in this diff. */
export function AnnotationsAboveFile({ annotations }: { annotations: readonly Annotation[] }) {
  return annotations.map(
    ({ key, lines, render }) => lines.length === 0 && <Fragment key={key}>{render()}</Fragment>,
  );
}

/** Stands in the room that the sheet keeps for it below a row. */
function Pin({ sheet, row, children }: { sheet: Sheet; row: number; children: ReactNode }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const pin = element.current;
    if (!pin) return;
    const observer = new ResizeObserver(() => sheet.keepRoom(row, pin.offsetHeight));
    observer.observe(pin);
    return () => {
      observer.disconnect();
      sheet.keepRoom(row, 0);
    };
  }, [sheet, row]);
  return (
    <div ref={element} className="diff-pin" style={{ top: sheet.bottom(row) }}>
      {children}
    </div>
  );
}

/** Each annotation under the last of its lines, which are marked in the margin. */
export function InlineAnnotations({
  annotations,
  layout,
  sheet,
}: {
  annotations: readonly Annotation[];
  layout: Layout;
  sheet: Sheet;
}) {
  const rowOf = (line: Line | undefined) =>
    Math.max(...layout.columns.map((column) => (line ? column.indexOf(line) : -1)));
  const inline = annotations.filter(({ lines }) => lines.length > 0);
  return (
    <>
      {inline.map(({ key, lines }) => {
        const top = sheet.top(rowOf(lines[0]));
        const height = sheet.bottom(rowOf(lines.at(-1))) - top;
        return <div key={key} className="diff-pinned-lines" style={{ top, height }} />;
      })}
      {[...Map.groupBy(inline, ({ lines }) => rowOf(lines.at(-1)))].map(([row, here]) => (
        <Pin key={row} sheet={sheet} row={row}>
          {here.map(({ key, render }) => (
            <Fragment key={key}>{render(() => sheet.focus(row))}</Fragment>
          ))}
        </Pin>
      ))}
    </>
  );
}
