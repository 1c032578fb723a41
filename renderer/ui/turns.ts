import { useEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { runAfter } from '../../core/api/idle';

/**
 * Says whether a component is still waiting to draw something costly. Each gets a task of its own, so the page answers
 * keys between them.
 */
export function useTurn(isWanted: boolean): boolean {
  const [hasTurn, setHasTurn] = useState(false);
  if (hasTurn && !isWanted) setHasTurn(false);
  useEffect(() => (isWanted ? runAfter(0, () => flushSync(() => setHasTurn(true))) : undefined), [isWanted]);
  return isWanted && !hasTurn;
}
