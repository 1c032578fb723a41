import type { Graph, GraphSymbol } from '../core/graph/graph';
import { dialectOf, isManifest } from '../core/graph/parse/dialect';
import { parseLibraries } from '../core/graph/parse/libraries';
import { parse } from '../core/graph/parse/parse';
import { resolveGraph, type SourceFile } from '../core/graph/resolve/resolved-graph';

/** The graph of a few files, with no repository and no worker. */
export async function graphOf(texts: Record<string, string>): Promise<Graph> {
  const files: SourceFile[] = [];
  for (const path of Object.keys(texts).sort()) {
    const dialect = dialectOf(path);
    if (!dialect) continue;
    const parsed = await parse(dialect.language, dialect.grammar, Buffer.from(texts[path] ?? ''));
    files.push({ path, hash: parsed.summary.sha256, language: dialect.language, parsed });
  }
  return resolveGraph({
    files,
    manifests: new Map(Object.entries(texts).filter(([path]) => isManifest(path))),
    libraries: await parseLibraries(files.map(({ language }) => language)),
    withheld: 0,
  });
}

/** By `name`, `Container.name` or its whole id. */
export function symbolOf(graph: Graph, name: string): GraphSymbol {
  const found =
    graph.symbol(name) ??
    graph.symbols().find(({ id }) => id.endsWith(`#${name}`)) ??
    graph.symbols().find(({ id }) => id.endsWith(`.${name}`));
  if (!found) throw new Error(`No symbol ${name} among ${graph.symbols().map(({ id }) => id)}`);
  return found;
}

/** Each call as `path:line`, with a `?` when it is only possible. */
export function callersOf(graph: Graph, name: string): string[] {
  return graph
    .usesOf(symbolOf(graph, name))
    .filter(({ kind }) => kind === 'call')
    .map(({ path, line, confidence }) => `${path}:${line}${confidence === 'possible' ? '?' : ''}`);
}
