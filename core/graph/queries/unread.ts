import { loadPolicy } from '../../reader/policy/policy';
import { findWords } from '../../reader/search/words';
import type { UnreadFile } from '../../schemas/graph';
import type { Graph } from '../graph';
import { fileTypeOf } from '../parse/file-type';
import type { QueryContext } from '../query';
import type { SourcedGraph } from './cite';
import { notesOf } from './per-graph';
import { roleOf } from './roles';

export type { UnreadFile };

const budgetMs = 10_000;
const prose =
  /\.(?:md|markdown|rst|adoc|asciidoc|txt|org|tex|pod|rdoc|pot?|\d)$|(?:^|\/)(?:README|CHANGE(?:S|LOG)|HISTORY|NEWS|NOTICE|AUTHORS|CONTRIBUTORS|LICEN[CS]E|COPYING|TODO)$/i;
/** These end in `.txt`, but programs read them. */
const notProse = /(?:^|\/)(?:CMakeLists|entry_points)\.txt$/;

function reasonFor(graph: Graph, path: string): UnreadFile['reason'] {
  const file = graph.file(path);
  if (file) return file.skipped ?? 'syntax_errors';
  return prose.test(path) && !notProse.test(path) ? 'prose' : 'unsupported';
}

/** Lists the files of product code that were skipped or have syntax errors, for a result about the whole graph. */
export function partlyReadFiles(graph: Graph): UnreadFile[] {
  const notes = notesOf(graph);
  const files = [...notes.filesWith('skipped'), ...notes.filesWith('errors')]
    .filter((path) => roleOf(graph, path) === 'product')
    .map((path) => ({ path, reason: reasonFor(graph, path) }));
  return graph.withheld > 0 ? [{ path: '', reason: 'withheld' }, ...files] : files;
}

/**
 * Finds, for each name, the files that have it as a word and that the graph did not read whole. It is one search
 * for all the names.
 *
 * What could not be searched is listed under every name: a file as `unreadable` or `not_searched`, and with an
 * empty path, `withheld` if the sharing policy keeps files back and `search_failed` if the search did not end.
 */
export async function findUnreadFiles(
  { repository, signal, shared }: QueryContext,
  { graph, source }: SourcedGraph,
  names: Iterable<string>,
): Promise<Map<string, UnreadFile[]>> {
  const found = new Map(Array.from(names, (name): [string, UnreadFile[]] => [name, []]));
  const rev = typeof source === 'object' ? source.commit : undefined;
  if (found.size === 0 || rev === repository.emptyTree) return found;
  const addToAll = (file: UnreadFile) => {
    for (const files of found.values()) files.push(file);
  };
  const notes = notesOf(graph);
  const partlyRead = new Set([...notes.filesWith('skipped'), ...notes.filesWith('errors')]);
  let isAnyWithheld = graph.withheld > 0;
  try {
    const policy = shared ? await loadPolicy(repository, [rev], signal) : undefined;
    const isWanted = (path: string) => {
      if (fileTypeOf(path) && !partlyRead.has(path)) return false;
      const withheld = policy?.withholds(path);
      isAnyWithheld ||= withheld === 'denied' && reasonFor(graph, path) !== 'prose';
      return !withheld;
    };
    const scope = { repository, isWanted, signal: AbortSignal.any([signal, AbortSignal.timeout(budgetMs)]) };
    const version = { rev, stage: source === 'index' ? 0 : undefined };
    for await (const { path, words } of findWords(scope, version, [...found.keys()], policy)) {
      const reason = reasonFor(graph, path);
      if (Array.isArray(words)) for (const word of words) found.get(word)?.push({ path, reason });
      else if (reason !== 'prose')
        addToAll({ path, reason: words === 'too_large' ? 'not_searched' : 'unreadable' });
    }
  } catch {
    signal.throwIfAborted();
    addToAll({ path: '', reason: 'search_failed' });
  }
  if (isAnyWithheld) addToAll({ path: '', reason: 'withheld' });
  return found;
}
