import type { RefObject } from 'react';
import type { ChangeSelection } from '../../../core/assistant/subject';
import type { LineRange } from '../../../core/schemas/citation';
import type { Comparison } from '../../../core/schemas/git';
import { useStatus } from '../../app/queries';
import type { SelectedLines } from '../../editor/cursor';
import { onCodeSelection } from '../../editor/slots';
import { type DiffEntry, sourceOf } from '../entry';
import type { FileEditors } from './file-editors';
import { type DiffLayout, type DiffLine, linesIn } from './layout';

function rangeOf(numbers: readonly number[]): LineRange | undefined {
  const sorted = numbers.toSorted((one, other) => one - other);
  const [startLine, endLine] = [sorted[0], sorted.at(-1)];
  return startLine && endLine ? { startLine, endLine } : undefined;
}

function changesOf(comparison: Comparison): ChangeSelection {
  if (comparison.kind !== 'commits') return { kind: 'working', staged: comparison.kind === 'staged' };
  return { kind: 'compare', from: comparison.from, to: comparison.to };
}

/**
 * Says which lines of which file these diff lines are. The index version of a partly staged file is neither
 * HEAD nor the working tree, so its lines have no `source`.
 */
function describeLines(
  entry: DiffEntry,
  picked: readonly DiffLine[],
  isPartlyStaged: boolean,
): SelectedLines | null {
  const { file, comparison } = entry;
  const lines = rangeOf(picked.flatMap(({ kind, newNumber }) => (kind === 'removed' ? [] : newNumber)));
  const oldLines = rangeOf(picked.flatMap(({ kind, oldNumber }) => (kind === 'added' ? [] : oldNumber)));
  if (!lines && !oldLines) return null;
  const isIndex = (side: Comparison['kind']) => isPartlyStaged && comparison.kind === side;
  const now = lines && !isIndex('staged') && ({ kind: 'file', ...sourceOf(entry), lines } as const);
  const before =
    oldLines &&
    !isIndex('unstaged') &&
    ({ kind: 'file', ...sourceOf(entry, true), lines: oldLines } as const);
  const source = now || before || null;
  const isUnchanged = picked.every(({ kind }) => kind === 'context');
  const hasRemoved = picked.some(({ kind }) => kind === 'removed');
  const inDiff = {
    ...changesOf(comparison),
    path: file.path,
    lines,
    oldLines: hasRemoved ? oldLines : undefined,
  };
  return { subject: (isUnchanged && source) || inDiff, source };
}

export function useSelectedLines(
  entry: DiffEntry,
  layout: DiffLayout,
  editors: RefObject<FileEditors | null>,
) {
  const status = useStatus().data?.files.find(({ path }) => path === entry.file.path);

  function read(): SelectedLines | null {
    const column = editors.current?.active;
    if (!column) return null;
    const { selectedRows, cursorRow } = column;
    const rows = selectedRows.length > 0 ? selectedRows : [{ first: cursorRow, end: cursorRow + 1 }];
    const picked = linesIn({ ...layout, columns: [column.lines] }, rows).filter(
      ({ movedFrom }) => !movedFrom,
    );
    return describeLines(entry, picked, Boolean(status?.staged && status.unstaged));
  }

  function announce() {
    const selected = editors.current?.active?.selectedRows.length ? read() : null;
    for (const listener of onCodeSelection.items()) listener(selected);
  }

  return { read, announce };
}
