import { readObjects } from '../../git/commands/cat-file';
import { cite } from '../../reader/citations/citations';
import { decode, linesOf } from '../../reader/decode';
import { readFileBytes, sha256Of } from '../../reader/file-bytes';
import { anchorLines, keyedSha256, maskFile } from '../../reader/masking/masked-file';
import { citationLink } from '../../schemas/citation';
import type { Place } from '../../schemas/graph';
import type { Graph } from '../graph';
import type { GraphSource, QueryContext } from '../query';

/** A graph, and the state of the repository that it shows. */
export interface Side {
  graph: Graph;
  source: GraphSource;
}

const maxBytes = 8 * 1024 * 1024;

/** The lines of some of a graph's files. One that was edited a moment ago is left out. */
export async function readLines(
  { repository, signal }: QueryContext,
  { graph, source }: Side,
  paths: Iterable<string>,
): Promise<Map<string, string[]>> {
  const files = [...new Set(paths)]
    .flatMap((path) => graph.file(path) ?? [])
    .filter(({ skipped }) => !skipped);
  // What was not skipped is small, so Git need not be asked for sizes first.
  const blobs =
    source !== 'working' &&
    (await readObjects(
      repository,
      files.map(({ hash }) => hash),
      signal,
    ));
  const fromDisk = async (path: string) => {
    const found = await readFileBytes(repository, { path }, { maxBytes, signal });
    return found.kind === 'bytes' ? found.bytes : undefined;
  };
  const lines = new Map<string, string[]>();
  for (const { path, hash, sha256 } of files) {
    const bytes = blobs ? blobs.get(hash) : await fromDisk(path);
    const decoded = bytes && sha256Of(bytes) === sha256 && decode(bytes);
    if (decoded) lines.set(path, linesOf(decoded.text));
  }
  return lines;
}

function placesIn(value: unknown): Place[] {
  if (typeof value !== 'object' || value === null) return [];
  const inner = Object.values(value).flatMap(placesIn);
  return 'path' in value && 'line' in value ? [value as Place, ...inner] : inner;
}

/** For a tool, gives each of these places that has none a citation of its one line. */
export async function citePlaces(context: QueryContext, side: Side, places: readonly Place[]): Promise<void> {
  if (!context.shared) return;
  const { repository } = context;
  const { graph, source } = side;
  const at = source === 'index' ? { stage: 0 } : source === 'working' ? {} : { rev: source.commit };
  const uncited = places.filter(({ citation }) => !citation);
  // A commit's lines never move, so its citations need no text to find them again by.
  const texts = at.rev
    ? undefined
    : await readLines(
        context,
        side,
        uncited.map(({ path }) => path),
      );
  for (const [path, lines] of texts ?? []) {
    if (graph.file(path)?.hasSecrets)
      texts?.set(path, anchorLines(path, lines, linesOf(maskFile(path, lines.join('')))));
  }
  for (const place of uncited) {
    const { path, line } = place;
    const { sha256 = '', hasSecrets } = graph.file(path) ?? {};
    const file = { path, sha256: hasSecrets && sha256 ? keyedSha256(path, sha256) : sha256, ...at };
    const lines = texts?.get(path);
    place.citation = lines
      ? cite(repository, { ...file, lines }, line, line)
      : citationLink({ repositoryId: repository.id, ...file, startLine: line, endLine: line });
  }
}

/** A result with every place in it cited. */
export async function cited<Result>(context: QueryContext, side: Side, result: Result): Promise<Result> {
  await citePlaces(context, side, placesIn(result));
  return result;
}

/** Makes a query of a question about one graph: the working tree's, or that of the `commit` asked for. */
export function citedQuery<Input, Result>(
  answer: (graph: Graph, input: Input, context: QueryContext) => Result | Promise<Result>,
) {
  return async (context: QueryContext, input: Input & { commit?: string | undefined }): Promise<Result> => {
    const source = input.commit ? { commit: input.commit } : 'working';
    const graph = await context.graph(source);
    return cited(context, { graph, source }, await answer(graph, input, context));
  };
}
