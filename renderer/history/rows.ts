export interface Row {
  id: string;
  /** Left out in the results of a search, which have no graph. */
  parents?: readonly string[];
  /** The file that a search matched. */
  path?: string;
}

/** The commits that History lists, newest first. */
export interface Rows {
  readonly length: number;
  at(index: number): Row | undefined;
  /** -1 for a commit that is not listed. */
  indexOf(id: string | undefined): number;
}

export function indexRows(list: readonly Row[]): Rows {
  const indexes = new Map<string | undefined, number>();
  for (const [index, { id }] of list.entries()) indexes.set(id, index);
  return { length: list.length, at: (index) => list[index], indexOf: (id) => indexes.get(id) ?? -1 };
}

export function rowsBetween(rows: Rows, start: number, end: number): Row[] {
  const length = Math.max(0, Math.min(end, rows.length) - start);
  return Array.from({ length }, (_, offset) => rows.at(start + offset) ?? []).flat();
}

/** The rows of these commits, in the list's order. */
export function rowsOf(rows: Rows, ids: Iterable<string>): Row[] {
  return Array.from(ids, (id) => rows.indexOf(id))
    .sort((one, other) => one - other)
    .flatMap((index) => rows.at(index) ?? []);
}

/** A new first page on top of the rest of an older walk, so that the list keeps its length while Git walks again. */
export function withOlderRows(commits: readonly Row[], older: Rows): Rows {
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
