import type { Repository } from '../git/repository';
import type { SearchMatch, SearchResult } from '../schemas/reading';
import { cutAt, withoutLineEnd } from '../schemas/text';
import { pathMatcher } from '../settings/path-patterns';
import { type Candidate, candidatesAt, candidatesOnDisk } from './candidates';
import { decodeAs } from './decode';
import type { FileSource } from './file-bytes';
import { maskSecrets } from './masking';
import type { Policy, SharedText } from './policy';
import { citeText, toTextFile } from './read-text';
import { findOffsets, type Pattern } from './ripgrep';

interface Search extends Pattern {
  directory: string;
  include: readonly string[];
  rev: string | undefined;
  skip: number;
}

interface Searchable {
  source: FileSource;
  shared: SharedText;
  /** Masked. It ends in a line feed, so that files can be joined. */
  utf8: Buffer;
}

const pageSize = 100;
const snippetLength = 300;
const shownUnsearched = 20;

async function admit(policy: Policy, rev: string | undefined, candidates: readonly Candidate[]) {
  const files: Searchable[] = [];
  const unsearched: SearchResult['unsearched'] = [];
  for (const { path, found } of candidates) {
    const source = { path, rev };
    const verdict = await policy.judge(source, found);
    if (verdict.kind === 'too_large' || verdict.kind === 'unavailable') {
      unsearched.push({ path, reason: verdict.kind });
    } else if (verdict.kind === 'text') {
      // Were the secret matched and only its snippet masked, it could be guessed a character at a time.
      const text = maskSecrets(decodeAs(verdict.bytes, verdict.encoding));
      const isClosed = text === '' || text.endsWith('\n');
      files.push({ source, shared: verdict, utf8: Buffer.from(isClosed ? text : `${text}\n`) });
    }
  }
  return { files, unsearched };
}

function snippetOf(line: string, column: number): string {
  const text = withoutLineEnd(line);
  if (text.length <= snippetLength) return text;
  const start = cutAt(text, Math.max(0, column - snippetLength / 3)).length;
  const part = cutAt(text.slice(start), snippetLength);
  return `${start > 0 ? '…' : ''}${part}${start + part.length < text.length ? '…' : ''}`;
}

function matchesIn(repository: Repository, { source, shared, utf8 }: Searchable, offsets: readonly number[]) {
  const file = toTextFile(source, shared);
  const { path, sha256, lines } = file;
  let [line, lineStart] = [1, 0];
  return offsets.map((offset): SearchMatch => {
    for (; utf8.indexOf(0x0a, lineStart) < offset; line++) lineStart = utf8.indexOf(0x0a, lineStart) + 1;
    const snippet = snippetOf(lines[line - 1] ?? '', utf8.toString('utf8', lineStart, offset).length);
    return { path, line, snippet, sha256, citation: citeText(repository, file, line, line) };
  });
}

/** Turns offsets into the joined files into matches. */
function locate(repository: Repository, files: readonly Searchable[], offsets: readonly number[]) {
  let end = 0;
  return files.flatMap((file) => {
    const start = end;
    end += file.utf8.length;
    const own = offsets.filter((offset) => offset >= start && offset < end).map((offset) => offset - start);
    return own.length > 0 ? matchesIn(repository, file, own) : [];
  });
}

/** One page of matching lines, by path and line. The same matcher reads the working tree and any commit. */
export async function searchFiles(
  policy: Policy,
  search: Search,
  budget: AbortSignal,
): Promise<SearchResult> {
  const { repository } = policy;
  const { directory, include, rev, skip } = search;
  const signal = policy.signal ? AbortSignal.any([policy.signal, budget]) : budget;
  const isIncluded = include.length > 0 ? pathMatcher(include) : () => true;
  const isWanted = (path: string) => isIncluded(path) && !policy.withholds(path);
  const scope = { repository, directory, isWanted, signal };
  const pageEnd = skip + pageSize;
  const result: SearchResult = { matches: [], nextSkip: null, scanLimited: false, unsearched: [] };
  let seen = 0;
  try {
    for await (const batch of rev
      ? candidatesAt(scope, rev)
      : candidatesOnDisk(scope, search, pageSize + 1)) {
      const { files, unsearched } = await admit(policy, rev, batch);
      result.unsearched = [...result.unsearched, ...unsearched].slice(0, shownUnsearched);
      if (files.length === 0) continue;
      const joined = Buffer.concat(files.map(({ utf8 }) => utf8));
      const offsets = await findOffsets(joined, search, pageEnd + 1 - seen, signal);
      result.matches.push(
        ...locate(repository, files, offsets.slice(Math.max(0, skip - seen), pageEnd - seen)),
      );
      seen += offsets.length;
      if (seen > pageEnd) return { ...result, nextSkip: pageEnd };
    }
    return result;
  } catch (error) {
    if (!budget.aborted || policy.signal?.aborted) throw error;
    return { ...result, scanLimited: true };
  }
}
