import type { Graph } from '../graph';
import type { ParsedFile } from '../parse/parsed';
import { memoize } from '../resolve/memoize';
import { type ResolverOptions, resolveGraph } from '../resolve/resolved-graph';
import type { Sources } from '../resolve/sources';
import { declaredRoles } from './attributes';
import { indexTermsOf, notesIn } from './graph-notes';
import { type IndexedFiles, sourcesOf } from './indexed-sources';
import { termFinder } from './term-finder';

interface GraphOrigin {
  indexed: IndexedFiles;
  sources: Sources;
}

const origins = new WeakMap<Graph, GraphOrigin>();

/** Creates the graph of indexed files, with the notes on them. */
export function graphFrom(indexed: IndexedFiles, read: (key: string) => ParsedFile, withheld = 0): Graph {
  return graphOver(indexed, sourcesOf(indexed, read), withheld);
}

/** As `graphFrom`, for graphs that share their sources but not what they have resolved. */
export function graphOver(
  indexed: IndexedFiles,
  sources: Sources,
  withheld: number,
  options?: ResolverOptions,
): Graph {
  const open = memoize(sources.open);
  const candidatesFor = termFinder(indexed.indexes);
  const finder = (kind: 'quoted' | 'noted') =>
    memoize((text: string) =>
      [...candidatesFor([[kind, text]])].filter((path) => {
        const file = open(path);
        return file && indexTermsOf[kind](file).some((term) => term === text);
      }),
    );
  const graph = Object.assign(resolveGraph(sources, withheld, options), {
    notes: {
      of: (path: string) => notesIn(open(path)),
      quoting: finder('quoted'),
      filesWith: finder('noted'),
      declaredRole: declaredRoles(indexed.manifests),
    },
  });
  origins.set(graph, { indexed, sources });
  return graph;
}

/** Returns a graph of the same files that has resolved nothing yet. */
export function copyOf(graph: Graph): Graph {
  const { indexed, sources } = originOf(graph);
  return graphOver(indexed, sources, graph.withheld);
}

/** Returns what a graph of the index was made from. */
export function originOf(graph: Graph): GraphOrigin {
  const origin = origins.get(graph);
  if (!origin) throw new Error('This graph was not made from the index.');
  return origin;
}
