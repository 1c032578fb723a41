import { useQuery } from '@tanstack/react-query';
import type { Commit } from '../../core/schemas/git';
import { onLeaveRepository, useApi } from '../app/window-state';
import { type Rows, rowsBetween } from './rows';

const pageRows = 100;
const mostKnown = 5000;

/** By id and not by page, since a commit never changes but its place in the list does. */
const known = new Map<string, Commit>();
onLeaveRepository(() => known.clear());

function keepOnly(ids: ReadonlySet<string>): void {
  for (const id of known.keys()) if (!ids.has(id)) known.delete(id);
}

/** Reads the subjects, authors and dates of the rows in view and of those around them. */
export function useDescriptions(
  rows: Rows,
  [first, last]: readonly [number, number],
  given: readonly Commit[],
) {
  const api = useApi();
  for (const commit of given) known.set(commit.id, commit);
  const start = Math.max(0, Math.floor(first / pageRows) - 1) * pageRows;
  const end = (Math.floor(last / pageRows) + 2) * pageRows;
  const around = rowsBetween(rows, start, end);
  if (known.size > mostKnown) keepOnly(new Set(around.map(({ id }) => id)));
  const missing = around.flatMap(({ id }) => (known.has(id) ? [] : [id]));
  const query = useQuery({
    queryKey: ['undescribed commits', missing],
    async queryFn({ signal }) {
      for (const commit of await api('history.describe', missing, { signal })) known.set(commit.id, commit);
      return null;
    },
    enabled: missing.length > 0,
    gcTime: 0,
    staleTime: 0,
    notifyOnChangeProps: 'all',
  });
  return { describe: (id: string) => known.get(id), query };
}
