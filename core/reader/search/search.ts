import type { Repository } from '../../git/repository';
import type { PlacedMatch, TextSearchResult } from '../../schemas/explore';
import type { SearchResult } from '../../schemas/reading';
import { cutAt, withoutLineEnd } from '../../schemas/text';
import { pathMatcher } from '../../settings/path-patterns';
import { decodeAs } from '../decode';
import { type FileSource, sha256Of } from '../file-bytes';
import { maskFile } from '../masking/masked-file';
import { secretMask } from '../masking/masking';
import type { Policy, SharedText } from '../policy/policy';
import { citeText, type TextFile, textFileOf } from '../read-text';
import { type Candidate, candidatesAt, candidatesOnDisk } from './candidates';
import { mayMatchMask } from './required-texts';
import { findOffsets, type Pattern } from './ripgrep';

interface Search extends Pattern {
  directory: string;
  include: readonly string[];
  rev: string | undefined;
  skip: number;
}

/** A file that the policy lets a tool see, ready for ripgrep. */
interface Searchable {
  /** Splits it into lines, which is needed only if it matches. */
  open(): TextFile;
  /** Masked. It ends in a line feed, so that files can be joined. */
  utf8: Buffer;
}

export const searchBudgetMs = 25_000;
const pageSize = 100;
/** A common word fills a page from this many files. */
const filesInFirstBatch = 32;
const snippetLength = 300;
const shownUnsearched = 20;

function toSearchable(
  source: FileSource,
  { bytes, encoding, unsure }: SharedText,
  pattern: Pattern,
): Searchable {
  const text = decodeAs(bytes, encoding);
  // Masking comes before matching. Otherwise a secret could be guessed one character at a time.
  const masked = maskFile(source.path, text, unsure ? bytes : undefined);
  // A search for "secret" is not a search for masks.
  const searched =
    masked === text || mayMatchMask(pattern)
      ? masked
      : masked.replaceAll(secretMask, '\0'.repeat(secretMask.length));
  return {
    open: () => textFileOf({ ...source, sha256: sha256Of(bytes), encoding, unsure }, text, masked),
    utf8: Buffer.from(searched === '' || searched.endsWith('\n') ? searched : `${searched}\n`),
  };
}

async function prepareBatch(policy: Policy, search: Search, candidates: readonly Candidate[]) {
  const files: Searchable[] = [];
  const unsearched: SearchResult['unsearched'] = [];
  await policy.encodings.preload(candidates);
  for (const { path, found } of candidates) {
    const source = { path, rev: search.rev };
    const verdict = await policy.judge(source, found);
    if (verdict.kind === 'too_large' || verdict.kind === 'unavailable') {
      unsearched.push({ path, reason: verdict.kind });
    } else if (verdict.kind === 'text') {
      files.push(toSearchable(source, verdict, search));
    }
  }
  return { files, unsearched };
}

/** Cuts a long line down to the part around a column, and says where in that part the column is. */
function snippetOf(line: string, column: number): { snippet: string; start: number } {
  const text = withoutLineEnd(line);
  if (text.length <= snippetLength) return { snippet: text, start: column };
  const start = cutAt(text, Math.max(0, column - snippetLength / 3)).length;
  const part = cutAt(text.slice(start), snippetLength);
  const [lead, tail] = [start > 0 ? '…' : '', start + part.length < text.length ? '…' : ''];
  return { snippet: lead + part + tail, start: lead.length + column - start };
}

function matchesIn(repository: Repository, { open, utf8 }: Searchable, offsets: readonly number[]) {
  const file = open();
  const { path, sha256, lines, unsure } = file;
  let [line, lineStart] = [1, 0];
  return offsets.map((offset): PlacedMatch => {
    for (; utf8.indexOf(0x0a, lineStart) < offset; line++) lineStart = utf8.indexOf(0x0a, lineStart) + 1;
    const snippet = snippetOf(lines[line - 1] ?? '', utf8.toString('utf8', lineStart, offset).length);
    const citation = citeText(repository, file, line, line);
    return { path, line, ...snippet, sha256, citation, ...(unsure && { encodingUnsure: true }) };
  });
}

/** Turns offsets into the joined files into matches. */
function toMatches(repository: Repository, files: readonly Searchable[], offsets: readonly number[]) {
  let end = 0;
  return files.flatMap((file) => {
    const start = end;
    end += file.utf8.length;
    const own = offsets.filter((offset) => offset >= start && offset < end).map((offset) => offset - start);
    return own.length > 0 ? matchesIn(repository, file, own) : [];
  });
}

/** Returns one page of matching lines, in path and line order, from the working tree or from a commit. */
export async function searchFiles(
  policy: Policy,
  search: Search,
  budget: AbortSignal,
): Promise<TextSearchResult> {
  const { repository } = policy;
  const { directory, include, rev, skip } = search;
  const signal = policy.signal ? AbortSignal.any([policy.signal, budget]) : budget;
  const isIncluded = include.length > 0 ? pathMatcher(include) : () => true;
  const isWanted = (path: string) => isIncluded(path) && !policy.withholds(path);
  const scope = { repository, directory, isWanted, signal };
  const pageEnd = skip + pageSize;
  const result: TextSearchResult = { matches: [], nextSkip: null, scanLimited: false, unsearched: [] };
  let seen = 0;
  try {
    for await (const batch of rev
      ? candidatesAt(scope, rev)
      : candidatesOnDisk(scope, search, filesInFirstBatch)) {
      const { files, unsearched } = await prepareBatch(policy, search, batch);
      result.unsearched = [...result.unsearched, ...unsearched].slice(0, shownUnsearched);
      // Also with no files, so that a query that is not valid is always refused.
      const joined = Buffer.concat(files.map(({ utf8 }) => utf8));
      const offsets = await findOffsets(joined, search, pageEnd + 1 - seen, signal);
      result.matches.push(
        ...toMatches(repository, files, offsets.slice(Math.max(0, skip - seen), pageEnd - seen)),
      );
      seen += offsets.length;
      if (seen <= pageEnd) continue;
      // Where a batch ends depends on the masked text, so the result must not reveal it.
      const last = result.matches.at(-1)?.path ?? '';
      return {
        ...result,
        unsearched: result.unsearched.filter(({ path }) => path < last),
        nextSkip: pageEnd,
      };
    }
    return result;
  } catch (error) {
    if (!budget.aborted || policy.signal?.aborted) throw error;
    return { ...result, scanLimited: true };
  }
}
