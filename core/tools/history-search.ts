import { listChangedFiles } from '../git/commands/diff';
import { streamMatchingCommits } from '../git/commands/log-search';
import { findCommit, parseRange, resolveCommit } from '../git/commands/rev-parse';
import { readShallowCommits } from '../git/commands/shallow';
import { needsGit } from '../git/missing';
import { searchSymbolHistory } from '../graph/history/search';
import { readBlobs } from '../reader/file-bytes';
import { maskProseThatMayHold } from '../reader/masking/prose';
import { loadPolicy, maxSharedBytes, type Policy } from '../reader/policy/policy';
import { openFile, toTextFile } from '../reader/read-text';
import type { CommitFilter, FoundCommit } from '../schemas/history';
import { joinMessages, type Message, msg } from '../schemas/message';
import { isWithin } from '../schemas/paths';
import { hasCode, Refusal } from '../schemas/refusal';
import { pageOf } from './arguments';
import { requireSharing, type ToolContext } from './tool';

interface HistoryRequest extends Pick<CommitFilter, 'message' | 'author' | 'after' | 'before' | 'code'> {
  rev: string;
  path: string;
  symbol?: string | undefined;
  line?: number | undefined;
  skip: number;
  limit: number;
}

/**
 * Resolves a commit, or a range such as `main..topic`, to ids. `tip` is its newer end, and is `null` before the first
 * commit.
 */
async function resolveRange(rev: string, { repository, signal }: ToolContext) {
  const range = parseRange(rev);
  if (!range) return { tip: await (rev === 'HEAD' ? findCommit : resolveCommit)(repository, rev, signal) };
  if (repository.withoutGit) throw needsGit();
  const start = await resolveCommit(repository, range.from, signal);
  const tip = await resolveCommit(repository, range.to, signal);
  return { tip, range: `${start}${range.dots}${tip}` };
}

/** Reads a file as tools see it. Returns `null` if they may not, and no lines if the commit lacks it. */
async function readShared(policy: Policy, path: string, rev: string | undefined, id: string | null) {
  if (!rev || !id) return [];
  try {
    const { source, verdict } = await openFile(policy, path, rev, maxSharedBytes);
    return verdict.kind === 'text' ? toTextFile(source, verdict).lines : null;
  } catch (error) {
    if (hasCode(error, 'path_refused', 'not_found')) return null;
    throw error;
  }
}

/**
 * Returns a function that finds a file in which a commit adds or removes a line with this code, going only by what
 * tools may read. Git's own search also matches withheld files and masked secrets, which would confirm a guess at them.
 */
async function sharedCodeFinder(code: string, tip: string, { repository, signal }: ToolContext) {
  const policy = await loadPolicy(repository, [tip], signal);
  const withCode = (lines: readonly string[]) => lines.filter((line) => line.includes(code)).join('');
  return async ({ id, parents: [parent] }: FoundCommit, isAsked: (path: string) => boolean) => {
    const comparison = { kind: 'commits', from: parent ?? null, to: id } as const;
    const changed = (await listChangedFiles(repository, comparison, { signal })).filter(({ path }) =>
      isAsked(path),
    );
    const ids = changed.flatMap(({ oldId, newId }) => [oldId ?? [], newId ?? []].flat());
    const blobOf = await readBlobs(repository, ids, { maxBytes: maxSharedBytes, signal });
    const hasIt = (blob: string | null) => {
      const found = blob ? blobOf(blob) : undefined;
      return found?.kind === 'bytes' && found.bytes.includes(code);
    };
    for (const { path, oldPath, oldId, newId } of changed.filter(
      (file) => hasIt(file.oldId) || hasIt(file.newId),
    )) {
      const [before, after] = [
        await readShared(policy, oldPath, parent, oldId),
        await readShared(policy, path, id, newId),
      ];
      if (before && after && withCode(before) !== withCode(after)) return path;
    }
    return undefined;
  };
}

/** Answers `get_history`. A search by symbol or by code depends on what files hold, so the reading policy applies. */
export async function searchHistory(request: HistoryRequest, context: ToolContext) {
  const { rev, path, symbol, line, code, skip, limit, ...asked } = request;
  const { repository, signal } = context;
  if (symbol || code) requireSharing(repository, `get_history (${symbol ? 'symbol' : 'code'})`);
  if (symbol && !path)
    throw new Refusal(
      'invalid_argument',
      msg`symbol needs path.`,
      msg`Give the file that defines it, from find_symbol.`,
    );
  const { tip, range } = await resolveRange(rev, context);
  if (!tip) return { commits: [], nextSkip: null };

  const filter = { ...asked, shown: maskProseThatMayHold(asked.message ?? '') };
  const wanted = skip + limit + 1;
  const ofSymbol = symbol
    ? await searchSymbolHistory(
        repository,
        { tip, range, path, symbol, line, limit: code ? undefined : wanted },
        filter,
        { shared: true, signal },
      )
    : undefined;
  const unreadable: string[] = [];
  const options = { signal, onUnreadable: (id: string) => unreadable.push(id) };
  const batches = ofSymbol
    ? [ofSymbol.commits]
    : streamMatchingCommits(repository, [range ?? tip], { ...filter, path, code }, options);
  const findCode = code ? await sharedCodeFinder(code, tip, context) : undefined;
  const found: FoundCommit[] = [];
  for await (const batch of batches) {
    for (const commit of batch) {
      if (found.length >= wanted) break;
      // A file that was renamed since is outside `path`, under the name that the search reports.
      const file = await findCode?.(commit, (changed) => isWithin(changed, path) || changed === commit.path);
      if (file || !findCode) found.push(file ? { ...commit, path: file } : commit);
    }
    if (found.length >= wanted) break;
  }

  const { items: commits, nextSkip } = pageOf(found, skip, limit);
  const notes: Message[] = ofSymbol?.notes ?? [];
  if (!ofSymbol && nextSkip === null && (await readShallowCommits(repository)).size > 0)
    notes.push(msg`This clone is shallow, so its history is cut and older commits may be missing.`);
  if (unreadable.length > 0)
    notes.push(
      msg`Commits whose code was not searched, since this clone lacks their files: ${unreadable.length}.`,
    );
  return { commits, nextSkip, ...(notes.length > 0 && { note: joinMessages(notes, ' ') }) };
}
