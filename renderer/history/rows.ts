export interface Row {
  id: string;
  /** Left out in the results of a search, which have no graph. */
  parents?: readonly string[];
  /** The file that a search matched. */
  path?: string;
}

/** The commits that History lists, newest first. */
export interface Rows {
  list: readonly Row[];
  /** -1 for a commit that is not listed. */
  indexOf(id: string | undefined): number;
}

export function indexRows(list: readonly Row[]): Rows {
  const indexes = new Map<string | undefined, number>();
  for (const [index, { id }] of list.entries()) indexes.set(id, index);
  return { list, indexOf: (id) => indexes.get(id) ?? -1 };
}

export function parseAncestry(text: string): Row[] {
  if (!text) return [];
  return text.split('\n').map((line) => {
    const [id = '', ...parents] = line.split(' ');
    return { id, parents };
  });
}

/** A new first page on top of the rest of an older walk, so that the list keeps its length while Git walks again. */
export function withOlderRows(page: readonly Row[], older: Rows): Row[] {
  const onPage = new Set(page.map(({ id }) => id));
  const rest = older.list.slice(older.indexOf(page.at(-1)?.id) + 1);
  return [...page, ...rest.filter(({ id }) => !onPage.has(id))];
}
