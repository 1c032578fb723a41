import { setImmediate } from 'node:timers/promises';
import type { Graph } from '../graph';
import { graphFrom, originOf } from '../index/graph-from';

const maxOpenedFiles = 1200;

/**
 * Hands out copies of a graph for work that reads much of it. A graph keeps all that it has resolved, so a copy is
 * replaced once it has opened many files, and memory does not grow with the repository.
 */
export function scratchGraphs(
  graph: Graph,
  signal: AbortSignal,
  options: { guesses?: boolean } = {},
): () => Promise<Graph> {
  const { indexed, read } = originOf(graph);
  let copy: Graph | undefined;
  let opened = new Set<string>();
  let pausedAt = performance.now();
  return async () => {
    if (opened.size > maxOpenedFiles) [copy, opened] = [undefined, new Set()];
    if (!copy || performance.now() - pausedAt > 50) {
      // Other queries get their turn, and what the last copy opened can be collected.
      await setImmediate();
      pausedAt = performance.now();
    }
    signal.throwIfAborted();
    copy ??= graphFrom(
      indexed,
      (key) => {
        opened.add(key);
        return read(key);
      },
      graph.withheld,
      options,
    );
    return copy;
  };
}
