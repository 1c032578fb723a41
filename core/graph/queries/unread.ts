import type { Repository } from '../../git/repository';
import { loadPolicy } from '../../reader/policy/policy';
import { type NameCheck, nameCheck } from '../../reader/policy/withheld-by-name';
import { binaryName, findWords, type WorkingFile } from '../../reader/search/words';
import type { UnreadFile } from '../../schemas/graph';
import { readTeamRules } from '../../settings/team-rules';
import type { Graph } from '../graph';
import { otherFilesAt, otherWorkingPaths } from '../index/graph-cache';
import { unparsedFormOf } from '../index/quoted-names';
import { stampOf, statOf } from '../index/stamps';
import { fileTypeOf, isInstalled } from '../parse/file-type';
import type { QueryContext } from '../query';
import { memoize } from '../resolve/memoize';
import { startBudget } from './budget';
import type { SourcedGraph } from './cite';
import { notesOf, perGraph } from './per-graph';
import { roleOf } from './roles';

export type { UnreadFile };

const budgetMs = 10_000;
const prose =
  /\.(?:md|markdown|rst|adoc|asciidoc|txt|org|tex|pod|rdoc|pot?|\d)$|(?:^|\/)(?:README|CHANGE(?:S|LOG)|HISTORY|NEWS|NOTICE|AUTHORS|CONTRIBUTORS|LICEN[CS]E|COPYING|TODO)$/i;
/** These end in `.txt`, but programs read them. */
const notProse = /(?:^|\/)(?:CMakeLists|entry_points)\.txt$/;

const isProse = (path: string) => prose.test(path) && !notProse.test(path);

function reasonFor(graph: Graph, path: string): UnreadFile['reason'] {
  const file = graph.file(path);
  if (file) return file.skipped ?? 'syntax_errors';
  return isProse(path) ? 'prose' : 'unsupported';
}

/** Lists the files of product code that were skipped or have syntax errors, for a result about the whole graph. */
export function partlyReadFiles(graph: Graph): UnreadFile[] {
  const notes = notesOf(graph);
  const files = [...notes.filesWith('skipped'), ...notes.filesWith('errors')]
    .filter((path) => roleOf(graph, path) === 'product')
    .map((path) => ({ path, reason: reasonFor(graph, path) }));
  return graph.withheld > 0 ? [{ path: '', reason: 'withheld' }, ...files] : files;
}

const nameChecks = perGraph(() => new Map<string, NameCheck>());

/** Returns the policy's check of a file's name. Its answers are kept, since each search asks about every file. */
function nameCheckOf(graph: Graph, repository: Repository, deny: readonly string[]): NameCheck {
  const [checks, key] = [nameChecks(graph), deny.join('\0')];
  const check = checks.get(key) ?? memoize(nameCheck(repository, deny));
  checks.set(key, check);
  return check;
}

function stampFiles({ root }: Repository, paths: readonly string[]): WorkingFile[] {
  const now = Date.now();
  return paths.flatMap((path) => {
    const location = `${root}/${path}`;
    const stats = binaryName.test(path) ? undefined : statOf(location);
    const stamp = stampOf(stats, now);
    return stats?.isFile() ? { path, size: stats.size, key: stamp ? `${stamp} ${location}` : undefined } : [];
  });
}

interface UnreadOptions {
  /** The search is much faster without prose, which names most symbols. */
  withProse?: boolean;
  /** Says for which names the source files with syntax errors matter. Only parsing each file that has the name finds those. */
  needsBrokenFiles?(name: string): boolean;
  /** Limits the search to some files. */
  among?(path: string): boolean;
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
  { withProse = true, needsBrokenFiles = () => true, among = () => true }: UnreadOptions = {},
): Promise<Map<string, UnreadFile[]>> {
  const found = new Map(Array.from(names, (name): [string, UnreadFile[]] => [name, []]));
  const rev = typeof source === 'object' ? source.commit : undefined;
  if (found.size === 0 || rev === repository.emptyTree) return found;
  const addToAll = (file: UnreadFile) => {
    for (const files of found.values()) files.push(file);
  };
  const notes = notesOf(graph);
  const brokenFilesWith = (name: string) => {
    if (!needsBrokenFiles(name)) return [];
    const quoted = unparsedFormOf(name);
    return quoted ? notes.quoting(quoted) : [...notes.filesWith('errors')];
  };
  const partlyRead = new Set([
    ...notes.filesWith('skipped'),
    ...[...found.keys()].flatMap(brokenFilesWith).sort(),
  ]);
  let isAnyWithheld = graph.withheld > 0;
  const budget = startBudget(budgetMs);
  try {
    const { deny } = shared ? await readTeamRules(repository) : { deny: [] };
    const withholds = shared ? nameCheckOf(graph, repository, deny) : undefined;
    const isUnread = (path: string) =>
      (!fileTypeOf(path) || partlyRead.has(path)) &&
      !isInstalled(path) &&
      (withProse || !isProse(path)) &&
      among(path);
    const listWorking = () => [...otherWorkingPaths(repository), ...partlyRead].filter(isUnread);
    const listAt = async (commit: string) =>
      [
        ...(await otherFilesAt(repository, commit, signal)),
        ...Array.from(partlyRead, (path) => [path, graph.file(path)?.hash ?? ''] as const),
      ].map(([path, id]) => ({ path, id }));
    const search = {
      repository,
      signal: AbortSignal.any([signal, budget.signal]),
      within: rev
        ? { rev, entries: await listAt(rev) }
        : source === 'index'
          ? { stage: 0 as const }
          : { files: stampFiles(repository, listWorking()) },
      loadPolicy: shared ? () => loadPolicy(repository, [rev], signal) : undefined,
      isWanted(path: string) {
        if (!isUnread(path)) return false;
        const withheld = withholds?.(path);
        isAnyWithheld ||= withheld === 'denied' && !isProse(path);
        return !withheld;
      },
    };
    for await (const { path, words } of findWords(search, [...found.keys()])) {
      const reason = reasonFor(graph, path);
      if (Array.isArray(words)) for (const word of words) found.get(word)?.push({ path, reason });
      else if (reason !== 'prose')
        addToAll({ path, reason: words === 'too_large' ? 'not_searched' : 'unreadable' });
    }
  } catch {
    signal.throwIfAborted();
    addToAll({ path: '', reason: 'search_failed' });
  } finally {
    budget.stop();
  }
  if (isAnyWithheld) addToAll({ path: '', reason: 'withheld' });
  return found;
}
