import { hashKey } from '@tanstack/react-query';
import { Fragment, type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import type { DiffEntry } from '../entry';
import type { Annotation } from '../slots';
import { diffAnnotations } from '../slots';
import type { FileEditors } from './file-editors';
import type { ContextRange, DiffLayout, DiffLine } from './layout';

/** The annotations to show in a file, and the ranges and folds to open so that all their lines are visible. */
export function useAnnotations(entry: DiffEntry, lines: readonly DiffLine[]) {
  const ofThisFile = useMemo(() => lines.filter(({ movedFrom }) => !movedFrom), [lines]);
  const all = diffAnnotations.useResults({ entry, lines: ofThisFile });
  const ranges = all.flatMap(({ lines: own }): ContextRange[] =>
    own[0] ? [{ start: own[0].newNumber, count: own.length }] : [],
  );
  // A new array would lay the whole file out again, so the last one is kept while it holds the same ranges.
  const annotated = useMemo(() => ranges, [hashKey(ranges)]);
  const folds = [...new Set(all.flatMap(({ lines: own }) => own.flatMap(({ fold }) => fold ?? [])))];
  const annotatedFolds = useMemo(
    () => folds,
    [lines, folds.map((fold) => entry.folds?.indexOf(fold)).join()],
  );
  return { annotations: all.filter(({ isHidden }) => !isHidden), annotated, annotatedFolds };
}

/** The annotations that have no lines in this diff. */
export function AnnotationsAboveFile({ annotations }: { annotations: readonly Annotation[] }) {
  return annotations.map(
    ({ key, lines, render }) => lines.length === 0 && <Fragment key={key}>{render()}</Fragment>,
  );
}

/** Draws its children below a row, and has the editors reserve the height that they need. */
function AnnotationBox({
  editors,
  row,
  children,
}: {
  editors: FileEditors;
  row: number;
  children: ReactNode;
}) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = element.current;
    if (!box) return;
    const observer = new ResizeObserver(() => editors.reserveHeight(row, box.offsetHeight));
    observer.observe(box);
    return () => {
      observer.disconnect();
      editors.reserveHeight(row, 0);
    };
  }, [editors, row]);
  return (
    <div ref={element} className="diff-annotation" style={{ top: editors.bottom(row) }}>
      {children}
    </div>
  );
}

/** Each annotation under the last of its lines, which are marked in the margin. */
export function InlineAnnotations({
  annotations,
  layout,
  editors,
}: {
  annotations: readonly Annotation[];
  layout: DiffLayout;
  editors: FileEditors;
}) {
  const rowOf = (line: DiffLine | undefined) =>
    Math.max(...layout.columns.map((column) => (line ? column.indexOf(line) : -1)));
  const inline = annotations.filter(({ lines }) => lines.length > 0);
  return (
    <>
      {inline.map(({ key, lines }) => {
        const top = editors.top(rowOf(lines[0]));
        const height = editors.bottom(rowOf(lines.at(-1))) - top;
        return <div key={key} className="diff-annotated-lines" style={{ top, height }} />;
      })}
      {[...Map.groupBy(inline, ({ lines }) => rowOf(lines.at(-1)))].map(([row, here]) => (
        <AnnotationBox key={row} editors={editors} row={row}>
          {here.map(({ key, render }) => (
            <Fragment key={key}>{render(() => editors.focus(row))}</Fragment>
          ))}
        </AnnotationBox>
      ))}
    </>
  );
}
