import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { create } from 'zustand';

/** A window that opens hidden or covered draws no frame. */
const longestWaitMs = 500;

export const useIsPainted = create(() => false);

/** Draws the page, and what was held back once that is painted. A key or a click brings it at once, to receive them. */
export function drawInTwoSteps(draw: () => void): void {
  const drawRest = () => flushSync(() => useIsPainted.setState(true, true));
  for (const input of ['keydown', 'pointerdown'])
    addEventListener(input, drawRest, { capture: true, once: true });
  flushSync(draw);
  requestAnimationFrame(() => requestAnimationFrame(drawRest));
  setTimeout(drawRest, longestWaitMs);
}

/** Holds a part of the window back until Changes and History have had their first frame. */
export function AfterFirstPaint({ children }: { children: ReactNode }): ReactNode {
  return useIsPainted() ? children : null;
}
