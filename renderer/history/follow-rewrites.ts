import { useEffect, useEffectEvent, useState } from 'react';
import { keepBusy } from '../../core/api/idle';
import type { FirstPage } from '../../core/schemas/history';
import { useApi } from '../app/window-state';
import { selectSuccessors } from './selection';

/**
 * Keeps the same commits selected when the current branch is rewritten, whether here, by an undo or in a terminal.
 * Returns the tip that the selection has been brought up to.
 */
export function useFollowRewrites({ head, branchRef, commits }: FirstPage): string | null {
  const api = useApi();
  const [followed, setFollowed] = useState({ head, branchRef });

  const follow = useEffectEvent(async (signal: AbortSignal) => {
    const before = followed.head;
    // HEAD is detached for as long as Git is stopped in a rebase.
    if (!branchRef && followed.branchRef) return;
    const isExtended = commits.find(({ id }) => id === head)?.parents.includes(before ?? '');
    if (before && head && before !== head && branchRef === followed.branchRef && !isExtended) {
      // If the old commits cannot be read, the selection stays where it is.
      await api('history.successors', { before, after: head }, { signal })
        .then((successors) => selectSuccessors(api, successors))
        .catch(() => {});
    }
    if (!signal.aborted) setFollowed({ head, branchRef });
  });
  useEffect(() => {
    const outdated = new AbortController();
    void keepBusy(follow(outdated.signal));
    return () => outdated.abort();
  }, [head, branchRef]);

  return branchRef === followed.branchRef ? followed.head : head;
}
