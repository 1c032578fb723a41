import type { SymbolEvent } from '../../core/schemas/history';

/** One commit in History's list. Its subject, author and date are read separately, by `useCommitDetails`. */
export interface HistoryRow {
  id: string;
  /** Left out in the results of a search, which have no graph. */
  parents?: readonly string[];
  /** The file that a search matched. */
  path?: string;
  /** In a function's history, what the commit did to it. */
  event?: SymbolEvent;
}

/** The commits that History lists, newest first. */
export interface HistoryRows {
  readonly length: number;
  at(index: number): HistoryRow | undefined;
  /** -1 for a commit that is not listed. */
  indexOf(id: string | undefined): number;
}

export function indexRows(list: readonly HistoryRow[]): HistoryRows {
  const indexes = new Map<string | undefined, number>();
  for (const [index, { id }] of list.entries()) indexes.set(id, index);
  return { length: list.length, at: (index) => list[index], indexOf: (id) => indexes.get(id) ?? -1 };
}

export function rowsBetween(rows: HistoryRows, start: number, end: number): HistoryRow[] {
  const length = Math.max(0, Math.min(end, rows.length) - start);
  return Array.from({ length }, (_, offset) => rows.at(start + offset) ?? []).flat();
}

/** The rows of these commits, in the list's order. */
export function rowsOf(rows: HistoryRows, ids: Iterable<string>): HistoryRow[] {
  return Array.from(ids, (id) => rows.indexOf(id))
    .sort((one, other) => one - other)
    .flatMap((index) => rows.at(index) ?? []);
}

/**
 * Joins a new first page to the rest of the previous history, so that the list keeps its length while Git
 * lists it again.
 */
export function withOlderRows(commits: readonly HistoryRow[], older: HistoryRows): HistoryRows {
  const page = indexRows(commits);
  const start = older.indexOf(commits.at(-1)?.id) + 1;
  const movedUp = commits
    .map(({ id }) => older.indexOf(id))
    .filter((index) => index >= start)
    .sort((one, other) => one - other);
  const shift = page.length - start;
  return {
    length: older.length + shift - movedUp.length,
    at: (index) =>
      index < page.length
        ? page.at(index)
        : older.at(movedUp.reduce((place, moved) => place + Number(moved <= place), index - shift)),
    indexOf(id) {
      const [onPage, place] = [page.indexOf(id), older.indexOf(id)];
      if (onPage >= 0 || place < start) return onPage;
      return place + shift - movedUp.filter((moved) => moved < place).length;
    },
  };
}

const mostRowsWalked = 5000;

/** Whether the rows prove that `tip` does not reach one of these commits. A search's rows prove nothing. */
export function isOffBranch(rows: HistoryRows, tip: string, ids: Iterable<string>): boolean {
  const picked = rowsOf(rows, ids);
  const [start, end] = [rows.indexOf(tip), rows.indexOf(picked.at(-1)?.id)];
  if (start < 0 || end - start > mostRowsWalked || !picked[0]?.parents) return false;
  const reached = new Set([tip]);
  for (const { id, parents = [] } of rowsBetween(rows, start, end))
    if (reached.has(id)) for (const parent of parents) reached.add(parent);
  return picked.some(({ id }) => !reached.has(id));
}
