import { useEffect, useState } from 'react';
import { runAfter } from '../../core/api/idle';

/** Returns a value once it has stopped changing, so that typing or a moving cursor starts one read and not many. */
export function useSettled<Value>(value: Value, delayMs: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => runAfter(delayMs, () => setSettled(value)), [value, delayMs]);
  return settled;
}
