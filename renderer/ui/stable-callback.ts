import { useCallback, useInsertionEffect, useRef } from 'react';

/** Gives one lasting function that calls the latest `handler`, so that a memoised child need not be drawn again. */
export function useStableCallback<Args extends unknown[]>(handler: (...args: Args) => unknown) {
  const latest = useRef(handler);
  useInsertionEffect(() => {
    latest.current = handler;
  });
  return useCallback((...args: Args): void => void latest.current(...args), []);
}
