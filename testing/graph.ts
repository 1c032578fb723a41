import type { Graph, GraphSymbol } from '../core/graph/graph';
import type { Language } from '../core/graph/language';
import { dialectOf, isManifest } from '../core/graph/parse/dialect';
import { parseFile, parseLibrary } from '../core/graph/parse/parse';
import type { Parsed } from '../core/graph/parse/parsed';
import { resolveGraph, type SourceFile } from '../core/graph/resolve/resolved-graph';

export { queryContext } from '../core/graph/index/graphs';

/** The graph of a few files, with no repository and no worker. */
export async function graphOf(texts: Record<string, string>): Promise<Graph> {
  const files: SourceFile[] = [];
  for (const path of Object.keys(texts).sort()) {
    const dialect = dialectOf(path);
    if (!dialect) continue;
    const parsed = await parseFile(path, Buffer.from(texts[path] ?? ''));
    files.push({ path, hash: parsed.summary.sha256, language: dialect.language, parsed });
  }
  const libraries = new Map<Language, Parsed>();
  for (const { language } of files)
    if (language.library && !libraries.has(language)) libraries.set(language, await parseLibrary(language));
  return resolveGraph({
    files,
    manifests: new Map(Object.entries(texts).filter(([path]) => isManifest(path))),
    libraries: libraries,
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
