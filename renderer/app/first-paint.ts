import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { create } from 'zustand';

/** A window that opens hidden or covered gets no animation frames, so the wait for one has a limit. */
const longestWaitMs = 500;

export const useIsPainted = create(() => false);

/**
 * Renders the page, and then what is inside `AfterFirstPaint` once the first frame is on screen. A key press
 * or a click renders the rest at once, so that it is there to handle the event.
 */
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
