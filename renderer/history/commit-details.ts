import { useQuery } from '@tanstack/react-query';
import type { Commit } from '../../core/schemas/git';
import { onLeaveRepository, useApi } from '../app/window-state';
import { type HistoryRows, rowsBetween } from './rows';

const pageRows = 100;
const mostCached = 5000;

/** Cached by id and not by page, since a commit never changes but its position in the list does. */
const cache = new Map<string, Commit>();
onLeaveRepository(() => cache.clear());

function keepOnly(ids: ReadonlySet<string>): void {
  for (const id of cache.keys()) if (!ids.has(id)) cache.delete(id);
}

/** Reads the subjects, authors and dates of the rows in view and of those around them. */
export function useCommitDetails(
  rows: HistoryRows,
  [first, last]: readonly [number, number],
  given: readonly Commit[],
) {
  const api = useApi();
  for (const commit of given) cache.set(commit.id, commit);
  const start = Math.max(0, Math.floor(first / pageRows) - 1) * pageRows;
  const end = (Math.floor(last / pageRows) + 2) * pageRows;
  const around = rowsBetween(rows, start, end);
  if (cache.size > mostCached) keepOnly(new Set(around.map(({ id }) => id)));
  const missing = around.flatMap(({ id }) => (cache.has(id) ? [] : [id]));
  const query = useQuery({
    queryKey: ['undescribed commits', missing],
    async queryFn({ signal }) {
      for (const commit of await api('history.describe', missing, { signal })) cache.set(commit.id, commit);
      return null;
    },
    enabled: missing.length > 0,
    gcTime: 0,
    staleTime: 0,
    notifyOnChangeProps: 'all',
  });
  return { detailsOf: (id: string) => cache.get(id), query };
}
