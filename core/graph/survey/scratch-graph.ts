import { setImmediate } from 'node:timers/promises';
import type { Graph } from '../graph';
import { graphOver, originOf } from '../index/graph-from';

const maxOpenedFiles = 2000;

/**
 * Hands out copies of a graph for work that reads much of it. A graph keeps all that it has resolved, so a copy is
 * replaced once it has opened many files, and memory does not grow with the repository.
 */
export function scratchGraphs(graph: Graph, signal: AbortSignal): () => Promise<Graph> {
  const { indexed, sources } = originOf(graph);
  let copy: Graph | undefined;
  const opened = new Set<string>();
  const open = (path: string) => {
    opened.add(path);
    return sources.open(path);
  };
  return async () => {
    if (opened.size > maxOpenedFiles) {
      copy = undefined;
      opened.clear();
      // Other queries get their turn, and what the last copy opened can be collected.
      await setImmediate();
    }
    signal.throwIfAborted();
    copy ??= graphOver(indexed, { ...sources, open }, graph.withheld);
    return copy;
  };
}
