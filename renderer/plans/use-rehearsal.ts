import { hashKey } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { runAfter } from '../../core/api/idle';
import type { Operation } from '../../core/schemas/operation';
import { useRead } from '../app/queries';

const debounceMs = 250;

/** Rehearses the operation once the user has stopped changing it for a moment. */
export function useRehearsal(operation: Operation) {
  const [debounced, setDebounced] = useState(operation);
  const key = hashKey([operation]);
  useEffect(() => runAfter(debounceMs, () => setDebounced(operation)), [key]);
  const query = useRead('plans.preview', debounced, { keepPrevious: true });
  const isOutdated = query.isPlaceholderData || hashKey([debounced]) !== key;
  return { query, isOutdated, card: query.isSuccess && !isOutdated ? query.data : undefined };
}
