import { t } from 'i18next';
import type { editor } from 'monaco-editor/editor';
import type { Span } from '../../editor/changed-words';
import { type Column, counterpart, type DiffLine, type RowRange } from './layout';
import type { colourLines } from './syntax';
import { changedWords } from './words';

type Decoration = editor.IModelDeltaDecoration;

function onRow(row: number, [start, end]: Span, options: Decoration['options']): Decoration {
  const range = {
    startLineNumber: row + 1,
    startColumn: start + 1,
    endLineNumber: row + 1,
    endColumn: end + 1,
  };
  return { range, options };
}

/** What is otherwise invisible about how a changed line ends. */
function endLabel(line: DiffLine): string | null {
  const opposite = counterpart(line);
  if (line.end === '') return t('diff:noNewline');
  if (!opposite?.end || opposite.end === line.end) return null;
  return line.end === '\n' ? 'LF' : 'CRLF';
}

function changeMarks(line: DiffLine, row: number): Decoration[] {
  const className = `diff-${line.kind}`;
  const whole: Span = [0, line.text.length];
  const label = endLabel(line);
  const after = { content: ` ${label} `, inlineClassName: 'diff-line-end' };
  return [
    onRow(row, whole, {
      isWholeLine: true,
      className,
      marginClassName: className,
      firstLineDecorationClassName: `diff-sign-${line.kind}`,
    }),
    ...changedWords(line).map((span) => onRow(row, span, { inlineClassName: `diff-word-${line.kind}` })),
    ...(label ? [onRow(row, whole, { after, showIfCollapsed: true })] : []),
  ];
}

/** Backgrounds, signs, changed words and line ends. */
export function markRows(column: Column, { first, end }: RowRange): Decoration[] {
  return column.slice(first, end).flatMap((line, offset) => {
    const row = first + offset;
    if (line) return line.change ? changeMarks(line, row) : [];
    return onRow(row, [0, 0], {
      isWholeLine: true,
      className: 'diff-filler',
      marginClassName: 'diff-filler',
    });
  });
}

/** Shows in the margin which lines a selection takes in. */
export function markPicked(column: Column, picked: readonly RowRange[]): Decoration[] {
  return picked.flatMap(({ first, end }) =>
    column
      .slice(first, end)
      .flatMap((line, offset) =>
        line?.change ? onRow(first + offset, [0, line.text.length], { marginClassName: 'diff-picked' }) : [],
      ),
  );
}

/** What a search looks for, and the match that the person has stepped to if it is in this file. */
export interface Found {
  pattern: RegExp | null;
  current: { line: DiffLine; column: number } | null;
}

export function markFound(
  column: Column,
  { pattern, current }: Found,
  { first, end }: RowRange,
): Decoration[] {
  return column.slice(first, end).flatMap((line, offset) =>
    Array.from((pattern && line?.text.matchAll(pattern)) ?? [], ({ 0: text, index }) => {
      const isCurrent = line === current?.line && index === current.column;
      const className = isCurrent ? 'diff-found current' : 'diff-found';
      return onRow(first + offset, [index, index + text.length], { inlineClassName: className });
    }),
  );
}

export function colourRows(
  column: Column,
  { first, end }: RowRange,
  colouring: ReturnType<typeof colourLines>,
) {
  return column
    .slice(first, end)
    .flatMap((line, offset) =>
      ((line && colouring.get(line)) ?? []).map(({ span, kind }) =>
        onRow(first + offset, span, { inlineClassName: `syntax-${kind}` }),
      ),
    );
}
