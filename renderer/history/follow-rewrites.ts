import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { keepBusy } from '../../core/api/idle';
import type { FirstPage, Successor } from '../../core/schemas/history';
import { useApi } from '../app/window-state';
import { selectSuccessors } from './selection';

/**
 * Keeps the same commits selected when the current branch is rewritten, whether here, by an undo or in a terminal.
 * Returns the tip that the selection has been brought up to.
 */
export function useFollowRewrites({ head, branchRef, commits }: FirstPage): string | null {
  const api = useApi();
  const [followed, setFollowed] = useState({ head, branchRef });
  /** HEAD is detached for as long as Git is stopped in a rebase, and then returns to this branch. */
  const lastOnBranch = useRef(followed);

  const follow = useEffectEvent(async (signal: AbortSignal) => {
    const before = [followed, lastOnBranch.current].find((one) => one.branchRef === branchRef)?.head;
    const isExtended = commits.find(({ id }) => id === head)?.parents.includes(before ?? '');
    if (before && head && before !== head && !isExtended) {
      // A detached HEAD that leaves commits behind has dropped none.
      const applicable = (all: Record<string, Successor>) =>
        Object.fromEntries(Object.entries(all).filter(([, { isCopy }]) => isCopy || branchRef));
      // If the old commits cannot be read, the selection stays where it is.
      await api('history.successors', { before, after: head }, { signal })
        .then((successors) => selectSuccessors(api, applicable(successors)))
        .catch(() => {});
    }
    if (signal.aborted) return;
    if (branchRef) lastOnBranch.current = { head, branchRef };
    setFollowed({ head, branchRef });
  });
  useEffect(() => {
    const outdated = new AbortController();
    void keepBusy(follow(outdated.signal));
    return () => outdated.abort();
  }, [head, branchRef]);

  return branchRef === followed.branchRef ? followed.head : head;
}
