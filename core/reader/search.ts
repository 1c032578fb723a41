import { objectSizes } from '../git/cat-file';
import { listTree } from '../git/entries';
import { listWorkingFiles } from '../git/working-files';
import type { SearchMatch, SearchResult } from '../schemas/reading';
import { hasCode } from '../schemas/refusal';
import { cutAt, withoutLineEnd } from '../schemas/text';
import { pathMatcher } from '../settings/team-rules';
import { cite, maxCitedBytes } from './citations';
import { type FileBytes, readBlobs, readFileBytes } from './file-bytes';
import { byPath, noSuchFolder } from './listing';
import type { Policy, Verdict } from './policy';
import { toTextFile } from './read-text';
import { findOffsets, type Pattern, ruleOutFiles } from './ripgrep';

export interface Search extends Pattern {
  directory: string;
  include: readonly string[];
  rev: string | undefined;
  skip: number;
}

type Candidate = { path: string; found: FileBytes };
type Searchable = { path: string; verdict: Extract<Verdict, { kind: 'text' }>; utf8: Buffer };

const pageSize = 100;
const snippetLength = 300;
const batchBytes = 4 * 1024 * 1024;
const filesOpenAtOnce = 8;
const shownUnsearched = 20;

function wanted(policy: Policy, { include }: Search): (path: string) => boolean {
  const isIncluded = include.length > 0 ? pathMatcher(include) : () => true;
  return (path) => isIncluded(path) && !policy.withholds(path);
}

async function* candidatesOnDisk(
  policy: Policy,
  search: Search,
  signal: AbortSignal,
): AsyncGenerator<Candidate> {
  const { repository } = policy;
  const { directory } = search;
  const [files, ruledOut] = await Promise.all([
    listWorkingFiles(repository, { paths: directory ? [directory] : [], signal }),
    ruleOutFiles(repository.root, directory, search, signal),
  ]);
  if (directory && files.length === 0) throw noSuchFolder(directory);
  const paths = files
    .filter((path) => !ruledOut.has(path))
    .filter(wanted(policy, search))
    .sort();
  const read = async (path: string): Promise<Candidate[]> => {
    try {
      const found = await readFileBytes(repository, { path }, { maxBytes: maxCitedBytes });
      return found.kind === 'bytes' && found.isLink ? [] : [{ path, found }];
    } catch (error) {
      if (hasCode(error, 'path_refused')) return [];
      if (hasCode(error, 'EACCES', 'EPERM', 'EBUSY', 'stale'))
        return [{ path, found: { kind: 'unavailable' } }];
      throw error;
    }
  };
  for (let start = 0; start < paths.length; start += filesOpenAtOnce) {
    signal.throwIfAborted();
    yield* (await Promise.all(paths.slice(start, start + filesOpenAtOnce).map(read))).flat();
  }
}

async function* candidatesAt(
  rev: string,
  policy: Policy,
  search: Search,
  signal: AbortSignal,
): AsyncGenerator<Candidate> {
  const { repository } = policy;
  const { directory } = search;
  const entries = await listTree(repository, rev, {
    paths: directory ? [directory] : [],
    recursive: true,
    signal,
  });
  if (directory && entries.length === 0) throw noSuchFolder(directory);
  const isWanted = wanted(policy, search);
  const files = entries.filter(({ path, type }) => type === 'file' && isWanted(path)).sort(byPath);
  const sizes = await objectSizes(
    repository,
    files.map(({ id }) => id),
    signal,
  );
  let offset = 0;
  const batches = Map.groupBy(files, ({ id }) => {
    offset += sizes.get(id) ?? 0;
    return Math.floor(offset / batchBytes);
  });
  for (const batch of batches.values()) {
    const blob = await readBlobs(
      repository,
      batch.map(({ id }) => id),
      { maxBytes: maxCitedBytes, signal },
    );
    for (const { path, id } of batch) yield { path, found: blob(id) };
  }
}

/** Small batches first, so that a common word fills its page after few files. */
async function* inBatches(candidates: AsyncIterable<Candidate>) {
  let batch: Candidate[] = [];
  let bytes = 0;
  let maxFiles = pageSize + 1;
  for await (const candidate of candidates) {
    bytes += candidate.found.kind === 'bytes' ? candidate.found.bytes.length : 0;
    if (batch.push(candidate) < maxFiles && bytes < batchBytes) continue;
    yield batch;
    [batch, bytes, maxFiles] = [[], 0, maxFiles * 4];
  }
  yield batch;
}

function snippetOf(line: string, column: number): string {
  const text = withoutLineEnd(line);
  if (text.length <= snippetLength) return text;
  const start = cutAt(text, Math.max(0, column - snippetLength / 3)).length;
  const part = cutAt(text.slice(start), snippetLength);
  return `${start > 0 ? '…' : ''}${part}${start + part.length < text.length ? '…' : ''}`;
}

/** Turns offsets into the joined files, which come in order, into matches. */
function* locate(
  policy: Policy,
  rev: string | undefined,
  files: readonly Searchable[],
  offsets: readonly number[],
): Generator<SearchMatch> {
  let end = 0;
  for (const { path, verdict, utf8 } of files) {
    const start = end;
    end += utf8.length;
    const own = offsets.filter((offset) => offset >= start && offset < end);
    if (own.length === 0) continue;
    const file = toTextFile({ path, rev }, verdict);
    let [line, lineStart] = [1, 0];
    for (const offset of own) {
      for (
        let feed = utf8.indexOf(0x0a, lineStart);
        feed < offset - start;
        feed = utf8.indexOf(0x0a, lineStart)
      ) {
        [line, lineStart] = [line + 1, feed + 1];
      }
      const snippet = snippetOf(
        file.lines[line - 1] ?? '',
        utf8.toString('utf8', lineStart, offset - start).length,
      );
      yield { path, line, snippet, sha256: file.sha256, citation: cite(policy.repository, file, line, line) };
    }
  }
}

/** One page of matching lines, by path and line. The same matcher reads the working tree and any commit. */
export async function searchFiles(
  policy: Policy,
  search: Search,
  budget: AbortSignal,
): Promise<SearchResult> {
  const { rev, skip } = search;
  const signal = policy.signal ? AbortSignal.any([policy.signal, budget]) : budget;
  const candidates = rev
    ? candidatesAt(rev, policy, search, signal)
    : candidatesOnDisk(policy, search, signal);
  const matches: SearchMatch[] = [];
  const unsearched: SearchResult['unsearched'] = [];
  let seen = 0;
  let scanLimited = false;
  try {
    for await (const batch of inBatches(candidates)) {
      const files: Searchable[] = [];
      for (const { path, found } of batch) {
        const verdict = await policy.judge({ path, rev }, found);
        if (verdict.kind === 'too_large' || verdict.kind === 'unavailable')
          unsearched.push({ path, reason: verdict.kind });
        if (verdict.kind !== 'text' || verdict.text === '') continue;
        const { text } = verdict;
        files.push({ path, verdict, utf8: Buffer.from(text.endsWith('\n') ? text : `${text}\n`) });
      }
      const joined = Buffer.concat(files.map(({ utf8 }) => utf8));
      const offsets = await findOffsets(joined, search, skip + pageSize + 1 - seen, signal);
      matches.push(
        ...locate(policy, rev, files, offsets.slice(Math.max(0, skip - seen), skip + pageSize - seen)),
      );
      seen += offsets.length;
      if (seen > skip + pageSize) break;
    }
  } catch (error) {
    if (!budget.aborted || policy.signal?.aborted) throw error;
    scanLimited = true;
  }
  const nextSkip = seen > skip + pageSize ? skip + pageSize : null;
  return { matches, nextSkip, scanLimited, unsearched: unsearched.slice(0, shownUnsearched) };
}
