import { setImmediate } from 'node:timers/promises';
import type { Graph } from '../graph';
import { copyOf } from '../index/graph-from';

const maxOpenedFiles = 1000;

/**
 * Hands out copies of a graph for work that reads much of it. A graph keeps all that it has resolved, so a copy is
 * replaced once it has opened many files, and memory does not grow with the repository.
 */
export function scratchGraphs(graph: Graph, signal: AbortSignal): () => Promise<Graph> {
  let copy = copyOf(graph);
  return async () => {
    if (copy.countOpened() > maxOpenedFiles) {
      copy = copyOf(graph);
      // Other queries get their turn, and what the last copy opened can be collected.
      await setImmediate();
    }
    signal.throwIfAborted();
    return copy;
  };
}
