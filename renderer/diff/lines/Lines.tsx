import {
  type MouseEvent,
  type Ref,
  use,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { contextLines, type TextDiff } from '../../../core/schemas/diff';
import type { LineSelection } from '../../../core/schemas/git';
import type { Fold, Move } from '../../../core/schemas/reading-plan';
import { currentView } from '../../app/navigation';
import type { CodeCursor } from '../../editor/cursor';
import { wordAtCursor } from '../../editor/cursor';
import type { Monaco } from '../../editor/monaco';
import { codeCommands, codeMenu } from '../../editor/slots';
import { openContextMenu } from '../../ui/Menu';
import { type DiffEntry, positionOfLine } from '../entry';
import { FindContext } from '../find';
import { splitView } from '../preferences';
import { diffLineCommands, diffLineMenu, type PickedDiffLines } from '../slots';
import { showInDiff, useTargetLine } from '../target-line';
import { AnnotationsAboveFile, InlineAnnotations, useAnnotations } from './Annotations';
import { useLineEditing } from './edit-line';
import { FoldBar } from './FoldBar';
import { barHeight, FileEditors } from './file-editors';
import { useFoundLines } from './found-lines';
import { HoveredGutter } from './HoveredGutter';
import { HunkHeading } from './HunkHeading';
import { handleEditorKey } from './keys';
import {
  type ContextRange,
  changeRows,
  hunkAround,
  layOutDiff,
  linesIn,
  numberLines,
  type ProvedLines,
  type RowRange,
} from './layout';
import { lineMenu } from './line-menu';
import { ProofBar } from './ProofBar';
import { withFolds } from './proved-folds';
import { useSelectedLines } from './selected-lines';
import { HunkButtons, LineCommand, SelectionBar, selectionOf, sizeOf, useLineActions } from './staging';
import './lines.css';

export interface LinesHandle {
  /** Moves the cursor to the next or previous change. Says whether the file had one. */
  stepChange(step: -1 | 1): boolean;
}

export interface LinesProps {
  monaco: Monaco;
  list: HTMLElement;
  entry: DiffEntry;
  diff: TextDiff;
  unfolded: readonly ContextRange[];
  /** It has, or last had, the focus. */
  isCurrent: boolean;
  /** Asks the file to take the cursor: 1 at its first change, and -1 at its last. */
  enterFrom: -1 | 1 | null;
  onUnfold(range: ContextRange): void;
  /** Those of the entry's folds that the user has opened. */
  opened: readonly Fold[];
  onToggleFold(fold: Fold): void;
  onLeave(step: -1 | 1): void;
  handle: Ref<LinesHandle>;
}

function followMove({ kind, other }: Move): void {
  const view = currentView();
  if (view?.kind === 'review')
    showInDiff(view, { path: other.path, line: other.start, isOld: kind === 'movedFrom' });
}

/** A text file's hunks, exactly as Git gives them. */
export function Lines({ monaco, list, entry, diff, unfolded, isCurrent, enterFrom, ...props }: LinesProps) {
  const { path } = entry.file;
  const element = useRef<HTMLDivElement>(null);
  const editors = useRef<FileEditors>(null);
  const [positions, setPositions] = useState({ hunkTops: [] as number[], visibleRows: { first: 0, end: 0 } });
  const [picked, setPicked] = useState<{ selection: LineSelection; top: number } | null>(null);
  // The new diff shows before the whole window has caught up, and lines may have been picked in it since.
  const possible = useLineActions(entry, ({ version }) =>
    setPicked((kept) => (kept?.selection.version === version ? null : kept)),
  );
  const actions = diff.version === null ? [] : possible;
  const canStage = actions.length > 0;

  const lines = useMemo(() => withFolds(numberLines(diff.runs), entry.folds), [diff.runs, entry.folds]);
  const texts = useMemo(() => lines.flatMap(({ kind, text }) => (kind === 'removed' ? [] : text)), [lines]);
  const hasTwoSides = diff.runs.length > 1 || lines.some(({ movedFrom }) => movedFrom);
  const isSplit = splitView.useValue() && hasTwoSides;
  const { annotations, annotated, annotatedFolds } = useAnnotations(entry, lines);
  const layout = useMemo(
    () => layOutDiff(lines, [...unfolded, ...annotated], isSplit, [...props.opened, ...annotatedFolds]),
    [lines, unfolded, annotated, isSplit, props.opened, annotatedFolds],
  );
  const hasRows = layout.hunks.length > 0;
  const trailingBars = useRef<HTMLDivElement>(null);
  const focusRow = (row: number) =>
    hasRows
      ? editors.current?.focus(row)
      : trailingBars.current?.querySelector('button')?.focus({ preventScroll: true });
  const selectedLines = useSelectedLines(entry, layout, editors);
  const select = (rows: RowRange[]) => selectionOf(path, diff.version ?? '', linesIn(layout, rows));
  const cursorRow = () => editors.current?.active?.cursorRow ?? 0;

  const lineEditing = useLineEditing(entry, diff.version, editors);

  const onCursor = useEffectEvent(() => {
    const column = editors.current?.active;
    selectedLines.announce();
    if (!canStage || !column) return;
    const rows = column.selectedRows;
    const selection = select(rows);
    editors.current?.showPicked(rows);
    setPicked(sizeOf(selection) > 0 ? { selection, top: column.bottom((rows.at(-1)?.end ?? 1) - 1) } : null);
  });

  useLayoutEffect(() => {
    if (!element.current) return;
    const onLayout = (hunkTops: number[], visibleRows: RowRange) => setPositions({ hunkTops, visibleRows });
    const created = new FileEditors(monaco, element.current, list, path, { onLayout, onCursor });
    editors.current = created;
    return () => {
      created.dispose();
      editors.current = null;
    };
  }, [monaco, list, path, hasRows]);
  useLayoutEffect(() => {
    editors.current?.show(layout, { hasEveryBar: canStage, mayTakeFocus: isCurrent });
    // Lines picked in an older version stay picked, so that staging them is refused and not taken for the hunk.
    setPicked((kept) => (kept?.selection.version === diff.version ? null : kept));
  }, [layout, canStage]);
  // A file above may have grown or folded, which moves this one without any scrolling.
  useEffect(() => editors.current?.followScroll());

  const isFinding = use(FindContext).current !== null;
  useEffect(() => {
    // A search that has just been closed is still marked, and leaves the cursor on its match.
    if (!enterFrom || (!isFinding && editors.current?.focusMatch())) return;
    const rows = changeRows(layout);
    const firstVisible =
      enterFrom === 1 ? rows.find((row) => !editors.current?.isScrolledPast(row)) : undefined;
    focusRow(firstVisible ?? rows.at(-1) ?? 0);
  }, [enterFrom]);

  useTargetLine(entry.file, layout, focusRow);
  useFoundLines(entry.key, layout, editors, ({ fold, newNumber }) =>
    fold
      ? props.onToggleFold(fold)
      : props.onUnfold({ start: newNumber - contextLines, count: 2 * contextLines + 1 }),
  );

  const cursor: CodeCursor = {
    word() {
      const column = editors.current?.active;
      const word = wordAtCursor(column?.editor);
      const line = column?.lines[cursorRow()];
      return word && line ? { ...word, ...positionOfLine(entry, line) } : null;
    },
    lines: selectedLines.read,
  };

  useImperativeHandle(props.handle, () => ({
    stepChange(step) {
      const from = editors.current?.active ? cursorRow() : -1;
      const rows = changeRows(layout);
      const row = step === 1 ? rows.find((start) => start > from) : rows.findLast((start) => start < from);
      if (row !== undefined) editors.current?.focus(row);
      return row !== undefined;
    },
  }));

  function placeCursor(row: number) {
    editors.current?.placeCursor(row);
    editors.current?.showPicked([]);
    setPicked(null);
  }

  function pickedLines(): PickedDiffLines {
    const column = editors.current?.active;
    const isHunk = !column?.selectedRows.length;
    const rows = !column ? [] : isHunk ? [hunkAround(layout, cursorRow())] : column.selectedRows;
    return { entry, lines: linesIn(layout, rows), isHunk };
  }

  function onContextMenu(event: MouseEvent) {
    const row = [{ first: cursorRow(), end: cursorRow() + 1 }];
    const selected = editors.current?.active?.selectedRows ?? [];
    const target = {
      selection: select(selected.length > 0 ? selected : row),
      line: linesIn(layout, row).at(-1),
    };
    openContextMenu(event, [
      ...lineEditing.menuItems(),
      ...diffLineMenu.itemsFor(pickedLines()),
      ...lineMenu(entry, actions, { ...target, text: editors.current?.active?.selectedText ?? '' }),
      'separator',
      ...codeMenu.itemsFor(cursor),
    ]);
  }

  const proofBar = (proved: ProvedLines, index: number, top?: number) => (
    <ProofBar
      key={index}
      path={path}
      proved={proved}
      onToggle={props.onToggleFold}
      onFollow={followMove}
      {...(top !== undefined && { style: { position: 'absolute', top } })}
    />
  );

  const onUnfold = diff.isWhole ? props.onUnfold : undefined;
  return (
    <>
      <AnnotationsAboveFile annotations={annotations} />
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the editors inside it take the focus */}
      <div
        className="diff-lines"
        onContextMenu={onContextMenu}
        onKeyDownCapture={(event) => {
          if (!editors.current || !handleEditorKey(event, editors.current, list.clientHeight, props.onLeave))
            return;
          event.preventDefault();
          event.stopPropagation();
        }}
      >
        {hasRows && <div ref={element} className={isSplit ? 'diff-editors split' : 'diff-editors'} />}
        {layout.hunks.map(({ firstRow, provedAbove, foldedAbove }, index) => {
          const bars = provedAbove.length + Number(foldedAbove.count > 0);
          const top = (positions.hunkTops[index] ?? 0) - bars * barHeight;
          const isVisible = firstRow >= positions.visibleRows.first && firstRow <= positions.visibleRows.end;
          return isVisible && provedAbove.map((proved, at) => proofBar(proved, at, top + at * barHeight));
        })}
        {layout.hunks.map(({ firstRow, foldedAbove }, index) => {
          const isVisible = firstRow >= positions.visibleRows.first && firstRow <= positions.visibleRows.end;
          if (!isVisible || (!canStage && foldedAbove.count === 0)) return null;
          return (
            <FoldBar
              key={foldedAbove.start + foldedAbove.count}
              folded={foldedAbove}
              hasAbove={index > 0}
              hasBelow
              onUnfold={onUnfold}
              onFocus={() => placeCursor(firstRow)}
              style={{ position: 'absolute', top: (positions.hunkTops[index] ?? 0) - barHeight }}
            >
              {diff.isWhole && foldedAbove.count > 0 && (
                <HunkHeading path={path} texts={texts} layout={layout} row={firstRow} />
              )}
              <HunkButtons actions={actions} target={() => select([hunkAround(layout, firstRow)])} />
            </FoldBar>
          );
        })}
        {editors.current && (
          <InlineAnnotations annotations={annotations} layout={layout} editors={editors.current} />
        )}
        {entry.comparison.kind === 'commits' && <HoveredGutter editors={editors} cursor={cursor} />}
        {lineEditing.render(isCurrent)}
        {isCurrent && canStage && picked && !lineEditing.isOpen && (
          <SelectionBar
            actions={actions}
            onEdit={lineEditing.forSelection()}
            isStale={picked.selection.version !== diff.version}
            {...picked}
          />
        )}
      </div>
      <div ref={trailingBars}>{layout.provedBelow.map((proved, index) => proofBar(proved, index))}</div>
      {layout.foldedBelow.count > 0 && layout.provedBelow.length === 0 && (
        <FoldBar
          folded={layout.foldedBelow}
          hasAbove
          hasBelow={false}
          onUnfold={onUnfold}
          onFocus={() => placeCursor((layout.columns[0]?.length ?? 1) - 1)}
        />
      )}
      {isCurrent && <diffLineCommands.Outlet entry={entry} picked={pickedLines} />}
      {isCurrent && <codeCommands.Outlet key={diff.version} cursor={cursor} />}
      {isCurrent &&
        actions.map((action) => (
          <LineCommand
            key={action.kind}
            action={action}
            target={() =>
              picked?.selection ?? select(editors.current?.active ? [hunkAround(layout, cursorRow())] : [])
            }
          />
        ))}
    </>
  );
}
