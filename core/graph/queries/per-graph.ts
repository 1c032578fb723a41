import type { Graph } from '../graph';
import { type GraphNotes, noNotes } from '../notes';

/** Wraps a function so that it runs once for each graph and key. The results go when the graph does. */
export function perGraph<Result, Key = void>(work: (graph: Graph, key: Key) => Result) {
  const caches = new WeakMap<Graph, Map<Key, Result>>();
  return (graph: Graph, key: Key): Result => {
    const known = caches.get(graph) ?? new Map<Key, Result>();
    caches.set(graph, known);
    if (!known.has(key)) known.set(key, work(graph, key));
    return known.get(key) as Result;
  };
}

export function notesOf(graph: Graph): GraphNotes {
  return graph.notes ?? noNotes;
}
