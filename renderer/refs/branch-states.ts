import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { Ref } from '../../core/schemas/git';
import type { BranchStates } from '../../core/schemas/refs';
import { useRefsVersion, useStatus } from '../app/queries';
import { useApi, useRepository } from '../app/window-state';

/**
 * Reads where the local or the remote branches stand. The counts arrive first, and squashed branches after them. It
 * follows the refs by their version, so that no write waits for it.
 */
export function useBranchStates(kind: 'branch' | 'remote', isWanted: boolean) {
  const api = useApi();
  const version = useRefsVersion();
  const hasGit = useRepository().readOnly?.code !== 'git_missing';
  // On a huge repository the walk would compete for a processor with the status, which the user needs first.
  const hasStatus = !useStatus().isPending;
  const [counted, setCounted] = useState<BranchStates>();
  const query = useQuery({
    queryKey: ['branch.states', kind, version],
    queryFn: ({ signal }) => api('branch.states', kind, { signal, onProgress: setCounted }),
    enabled: isWanted && hasGit && hasStatus && version !== undefined,
    placeholderData: keepPreviousData,
    structuralSharing: false,
  });
  const states = query.data ?? counted;
  const stateOf = useMemo(() => {
    const byRef = new Map(states?.branches.map((state) => [state.ref, state]));
    return ({ fullName, commit }: Ref) => {
      const state = byRef.get(fullName);
      // What was true of an earlier tip may not be true of this one.
      return state?.tip === commit ? state : undefined;
    };
  }, [states]);
  return { query, stateOf, notChecked: states?.notChecked ?? [] };
}
