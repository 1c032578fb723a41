import {
  type MouseEvent,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import type { TextDiff } from '../../../core/schemas/diff';
import type { LineSelection } from '../../../core/schemas/git';
import type { CodeCursor } from '../../editor/cursor';
import { wordAtCursor } from '../../editor/cursor';
import type { Monaco } from '../../editor/monaco';
import { codeCommands, codeMenu } from '../../editor/slots';
import { openContextMenu } from '../../ui/Menu';
import { splitView } from '../choices';
import { type Entry, spotIn } from '../entry';
import { useWantedLine } from '../wanted-line';
import { AnnotationsAboveFile, InlineAnnotations, useAnnotations } from './Annotations';
import { FoldBar } from './FoldBar';
import { HunkHeading } from './HunkHeading';
import { takeKey } from './keys';
import { changeRows, hunkAround, layOut, linesIn, numberLines, type Rows, type Stretch } from './layout';
import { lineMenu } from './line-menu';
import { useSelectedLines } from './selected-lines';
import { barHeight, Sheet } from './sheet';
import { HunkButtons, LineCommand, SelectionBar, selectionOf, sizeOf, useLineActions } from './staging';
import './lines.css';

export interface LinesHandle {
  /** Moves the cursor to the next or previous change. Says whether the file had one. */
  stepChange(step: -1 | 1): boolean;
}

export interface LinesProps {
  monaco: Monaco;
  list: HTMLElement;
  entry: Entry;
  diff: TextDiff;
  unfolded: readonly Stretch[];
  /** It has, or last had, the focus. */
  isCurrent: boolean;
  /** Asks for the cursor, at the first or the last change. */
  enterFrom: -1 | 1 | null;
  onUnfold(stretch: Stretch): void;
  onLeave(step: -1 | 1): void;
  handle: Ref<LinesHandle>;
}

/** A text file's hunks, exactly as Git gives them. */
export function Lines({ monaco, list, entry, diff, unfolded, isCurrent, enterFrom, ...props }: LinesProps) {
  const { path } = entry.file;
  const element = useRef<HTMLDivElement>(null);
  const sheet = useRef<Sheet>(null);
  const [place, setPlace] = useState({ hunkTops: [] as number[], inSight: { first: 0, end: 0 } });
  const [picked, setPicked] = useState<{ selection: LineSelection; top: number } | null>(null);
  // The new diff shows before the whole window has caught up, and lines may have been picked in it since.
  const possible = useLineActions(entry.comparison, ({ version }) =>
    setPicked((kept) => (kept?.selection.version === version ? null : kept)),
  );
  const actions = diff.version === null ? [] : possible;
  const canStage = actions.length > 0;

  const lines = useMemo(() => numberLines(diff.runs), [diff.runs]);
  const texts = useMemo(() => lines.flatMap(({ kind, text }) => (kind === 'removed' ? [] : text)), [lines]);
  const hasTwoSides = diff.runs.length > 1;
  const isSplit = splitView.useValue() && hasTwoSides;
  const { annotations, annotated } = useAnnotations(entry, lines);
  const layout = useMemo(
    () => layOut(lines, [...unfolded, ...annotated], isSplit),
    [lines, unfolded, annotated, isSplit],
  );
  const selectedLines = useSelectedLines(entry, layout, sheet);
  const select = (rows: Rows[]) => selectionOf(path, diff.version ?? '', linesIn(layout, rows));
  const cursorRow = () => sheet.current?.active?.cursorRow ?? 0;

  const onCursor = useEffectEvent(() => {
    const column = sheet.current?.active;
    selectedLines.announce();
    if (!canStage || !column) return;
    const rows = column.selectedRows;
    const selection = select(rows);
    sheet.current?.showPicked(rows);
    setPicked(sizeOf(selection) > 0 ? { selection, top: column.bottom((rows.at(-1)?.end ?? 1) - 1) } : null);
  });

  useLayoutEffect(() => {
    if (!element.current) return;
    const onPlace = (hunkTops: number[], inSight: Rows) => setPlace({ hunkTops, inSight });
    const created = new Sheet(monaco, element.current, list, path, { onPlace, onCursor });
    sheet.current = created;
    return () => created.dispose();
  }, [monaco, list, path]);
  useLayoutEffect(() => {
    sheet.current?.show(layout, { hasEveryBar: canStage, mayTakeFocus: isCurrent });
    // Lines picked in an older version stay picked, so that staging them is refused and not taken for the hunk.
    setPicked((kept) => (kept?.selection.version === diff.version ? null : kept));
  }, [layout, canStage]);
  // A file above may have grown or folded, which moves this one without any scrolling.
  useEffect(() => sheet.current?.follow());

  useEffect(() => {
    if (!enterFrom) return;
    const rows = changeRows(layout);
    const inSight = enterFrom === 1 ? rows.find((row) => !sheet.current?.isAboveSight(row)) : undefined;
    sheet.current?.focus(inSight ?? rows.at(-1) ?? 0);
  }, [enterFrom]);

  useWantedLine(path, layout, (row) => sheet.current?.focus(row));

  const cursor: CodeCursor = {
    word() {
      const column = sheet.current?.active;
      const word = wordAtCursor(column?.editor);
      const line = column?.lines[cursorRow()];
      return word && line ? { ...word, ...spotIn(entry, line) } : null;
    },
    lines: selectedLines.read,
  };

  useImperativeHandle(props.handle, () => ({
    stepChange(step) {
      const from = sheet.current?.active ? cursorRow() : -1;
      const rows = changeRows(layout);
      const row = step === 1 ? rows.find((start) => start > from) : rows.findLast((start) => start < from);
      if (row !== undefined) sheet.current?.focus(row);
      return row !== undefined;
    },
  }));

  function placeCursor(row: number) {
    sheet.current?.placeCursor(row);
    sheet.current?.showPicked([]);
    setPicked(null);
  }

  function onContextMenu(event: MouseEvent) {
    const row = [{ first: cursorRow(), end: cursorRow() + 1 }];
    const selected = sheet.current?.active?.selectedRows ?? [];
    const target = {
      selection: select(selected.length > 0 ? selected : row),
      line: linesIn(layout, row).at(-1),
    };
    openContextMenu(event, [
      ...lineMenu(entry, actions, { ...target, text: sheet.current?.active?.selectedText ?? '' }),
      'separator',
      ...codeMenu.itemsFor(cursor),
    ]);
  }

  const onUnfold = diff.isWhole ? props.onUnfold : undefined;
  return (
    <>
      <AnnotationsAboveFile annotations={annotations} />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the editors inside it take the focus */}
      <div
        className="diff-lines"
        onContextMenu={onContextMenu}
        onKeyDownCapture={(event) => {
          if (!sheet.current || !takeKey(event, sheet.current, list.clientHeight, props.onLeave)) return;
          event.preventDefault();
          event.stopPropagation();
        }}
      >
        <div ref={element} className={isSplit ? 'diff-sheet split' : 'diff-sheet'} />
        {layout.hunks.map(({ firstRow, foldedAbove }, index) => {
          const isInSight = firstRow >= place.inSight.first && firstRow <= place.inSight.end;
          if (!isInSight || (!canStage && foldedAbove.count === 0)) return null;
          return (
            <FoldBar
              key={foldedAbove.start + foldedAbove.count}
              folded={foldedAbove}
              hasAbove={index > 0}
              hasBelow
              onUnfold={onUnfold}
              onFocus={() => placeCursor(firstRow)}
              style={{ position: 'absolute', top: (place.hunkTops[index] ?? 0) - barHeight }}
            >
              {diff.isWhole && foldedAbove.count > 0 && (
                <HunkHeading path={path} texts={texts} layout={layout} row={firstRow} />
              )}
              <HunkButtons actions={actions} target={() => select([hunkAround(layout, firstRow)])} />
            </FoldBar>
          );
        })}
        {sheet.current && (
          <InlineAnnotations annotations={annotations} layout={layout} sheet={sheet.current} />
        )}
        {isCurrent && canStage && picked && (
          <SelectionBar actions={actions} isStale={picked.selection.version !== diff.version} {...picked} />
        )}
      </div>
      {layout.foldedBelow.count > 0 && (
        <FoldBar
          folded={layout.foldedBelow}
          hasAbove
          hasBelow={false}
          onUnfold={onUnfold}
          onFocus={() => placeCursor((layout.columns[0]?.length ?? 1) - 1)}
        />
      )}
      {isCurrent && <codeCommands.Outlet key={diff.version} cursor={cursor} />}
      {isCurrent &&
        actions.map((action) => (
          <LineCommand
            key={action.kind}
            action={action}
            target={() =>
              picked?.selection ?? select(sheet.current?.active ? [hunkAround(layout, cursorRow())] : [])
            }
          />
        ))}
    </>
  );
}
