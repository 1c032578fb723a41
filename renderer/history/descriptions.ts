import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Commit } from '../../core/schemas/git';
import { useApi } from '../app/window-state';
import type { Rows } from './rows';

const pageRows = 100;

/** Reads the subjects, authors and dates of the rows in view and of those around them. */
export function useDescriptions(
  rows: Rows,
  [first, last]: readonly [number, number],
  given: readonly Commit[],
) {
  const api = useApi();
  const [known] = useState(() => new Map<string, Commit>());
  for (const commit of given) known.set(commit.id, commit);
  const start = Math.max(0, Math.floor(first / pageRows) - 1) * pageRows;
  const end = (Math.floor(last / pageRows) + 2) * pageRows;
  const missing = rows.list.slice(start, end).flatMap(({ id }) => (known.has(id) ? [] : [id]));
  const query = useQuery({
    queryKey: ['history.describe', missing],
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
