import type { Graph, GraphSymbol } from '../core/graph/graph';
import { indexChunk } from '../core/graph/index/chunk-index';
import { FileList } from '../core/graph/index/file-list';
import { contentKey, sourceFile, sourcesOf } from '../core/graph/index/indexed-sources';
import type { Language } from '../core/graph/language';
import { fileTypeOf, isManifest } from '../core/graph/parse/file-type';
import { parseFile, parseStubs } from '../core/graph/parse/parse';
import { type ParsedFile, skippedFile } from '../core/graph/parse/parsed';
import { resolveGraph } from '../core/graph/resolve/resolved-graph';
import { sha256Of } from '../core/reader/file-bytes';

export { queryContext } from '../core/graph/index/graph-cache';

/** The graph of a few files, with no repository and no worker. */
export async function graphOf(texts: Record<string, string>): Promise<Graph> {
  const hashes = new Map<string, string>();
  const stored = new Map<string, ParsedFile>();
  const stubs = new Map<Language, ParsedFile>();
  for (const [path, text] of Object.entries(texts)) {
    const fileType = fileTypeOf(path);
    if (!fileType) continue;
    const [bytes, { language }] = [Buffer.from(text), fileType];
    hashes.set(path, sha256Of(bytes));
    stored.set(contentKey(fileType, sha256Of(bytes)), await parseFile(path, bytes));
    if (language.stubs && !stubs.has(language)) stubs.set(language, await parseStubs(language));
  }
  const read = (key: string) => stored.get(key) ?? skippedFile('unreadable');
  const files = new FileList().with([...hashes]);
  const indexes = new Map(
    files.chunks.map((chunk) => [chunk, indexChunk(chunk, (path, hash) => sourceFile(path, hash, read))]),
  );
  const manifests = new Map(Object.entries(texts).filter(([path]) => isManifest(path)));
  return resolveGraph(sourcesOf({ files, indexes, manifests, stubs }, read));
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
