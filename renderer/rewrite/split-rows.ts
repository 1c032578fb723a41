import { contextLines, type FileDiff } from '../../core/schemas/diff';
import type { DiffEntry } from '../diff/entry';
import { type DiffLine, numberLines } from '../diff/lines/layout';
import { lineKey } from './split-draft';

/** A file, one of its runs of changed lines, or a line. */
export interface SplitRow {
  key: string;
  entry: DiffEntry;
  line?: DiffLine;
  /** For a hunk, its first line on the new side. */
  hunkAt?: number;
  /** The changed lines that it stands for, and all those of its file. A file's own row has none. */
  lines?: { own: readonly string[]; all: readonly string[] };
}

/** A file that is not plain text, or is too long to be read whole, stays in one piece. */
export function rowsOfFile(entry: DiffEntry, diff: FileDiff | undefined): SplitRow[] {
  const rows: SplitRow[] = [{ key: entry.key, entry }];
  if (diff?.kind !== 'text' || diff.truncated) return rows;
  const lines = numberLines(diff.runs);
  const all = lines.filter(({ change }) => change).map(lineKey);
  for (const line of lines) {
    const { index, change } = line;
    const key = `${entry.key}\0${index}`;
    if (change && change !== lines[index - 1]?.change) {
      const own = [...change.removed, ...change.added].map(lineKey);
      rows.push({ key: `${key}\0hunk`, entry, hunkAt: line.newNumber, lines: { own, all } });
    }
    const isNearChange = lines
      .slice(Math.max(0, index - contextLines), index + contextLines + 1)
      .some((one) => one.change);
    if (isNearChange) rows.push({ key, entry, line, lines: { own: change ? [lineKey(line)] : [], all } });
  }
  return rows;
}
