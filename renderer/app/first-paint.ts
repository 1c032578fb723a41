import { type ReactNode, useDeferredValue } from 'react';
import { create } from 'zustand';

/** A window that opens hidden or covered draws no frame. */
const longestWaitMs = 500;

const usePainted = create(() => false);

/** Call it once the page holds its first content. */
export function awaitFirstPaint(): void {
  const painted = () => usePainted.setState(true, true);
  requestAnimationFrame(() => setTimeout(painted));
  setTimeout(painted, longestWaitMs);
}

export function useIsPainted(): boolean {
  return useDeferredValue(usePainted());
}

/** Holds a part of the window back until Changes and History have had their first frame. */
export function AfterFirstPaint({ children }: { children: ReactNode }): ReactNode {
  return useIsPainted() ? children : null;
}
