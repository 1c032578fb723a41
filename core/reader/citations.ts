import { searchCommits } from '../git/log-search';
import type { Repository } from '../git/repository';
import { findCommit } from '../git/rev-parse';
import { type Citation, type CitationCheck, citationLink } from '../schemas/citation';
import { hasCode } from '../schemas/refusal';
import { withoutLineEnd } from '../schemas/text';
import { decode, linesOf } from './decode';
import { type FileSource, readFileBytes, sha256Of } from './file-bytes';

/** The largest file that a tool cites, which only a search does. */
export const maxCitedBytes = 32 * 1024 * 1024;

const versionsSearched = 10;

export interface CitedFile extends FileSource {
  sha256: string;
  lines: readonly string[];
}

/** The first line has a hash of its own, so that finding a range again costs one hash for each line. */
function firstLineHash(line = ''): string {
  return sha256Of(withoutLineEnd(line)).slice(0, 4);
}

function anchorOf(lines: readonly string[], startLine: number, endLine: number): string {
  const cited = lines.slice(startLine - 1, endLine);
  return firstLineHash(cited[0]) + sha256Of(cited.map(withoutLineEnd).join('\n')).slice(0, 8);
}

/** A Markdown link to some lines of a file that was read. */
export function cite(repository: Repository, file: CitedFile, startLine: number, endLine: number): string {
  const { path, rev, stage, sha256, lines } = file;
  // A commit's lines never move.
  const source = rev ? { rev } : { stage, anchor: anchorOf(lines, startLine, endLine) };
  return citationLink({ repositoryId: repository.id, path, startLine, endLine, sha256, ...source });
}

/** Where the cited lines start now. Of several copies, the nearest. */
function findAgain(
  lines: readonly string[],
  { startLine, endLine }: Citation,
  anchor?: string,
): number | undefined {
  if (!anchor) return undefined;
  const startsAt = (line: number) =>
    line >= 1 &&
    line + endLine - startLine <= lines.length &&
    anchor.startsWith(firstLineHash(lines[line - 1])) &&
    anchor === anchorOf(lines, line, line + endLine - startLine);
  const from = Math.min(startLine, lines.length);
  for (let distance = 0; distance < lines.length; distance++) {
    const found = [from + distance, from - distance].find(startsAt);
    if (found) return found;
  }
  return undefined;
}

/** The cited lines' own anchor, if Git has the bytes that were read. A narrowed link carries that of more lines. */
async function recoverAnchor(repository: Repository, citation: Citation, signal?: AbortSignal) {
  const { path, sha256, startLine, endLine } = citation;
  const head = await findCommit(repository, 'HEAD', signal);
  const search = { path, limit: versionsSearched };
  // Following a rename fails in a clone that lacks a file's content.
  const history = await searchCommits(repository, head ? [head] : [], search, signal).catch((error) =>
    hasCode(error, 'git_failed') ? { commits: [] } : Promise.reject(error),
  );
  const versions = history.commits.map((commit) => ({ path: commit.path ?? path, rev: commit.id }));
  for (const source of [{ path, stage: 0 }, ...(head ? [{ path, rev: head }] : []), ...versions]) {
    const found = await readFileBytes(repository, source, { maxBytes: maxCitedBytes, signal });
    if (found.kind !== 'bytes') continue;
    const checkedOut = Buffer.from(found.bytes.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
    if (![found.bytes, checkedOut].map(sha256Of).includes(sha256)) continue;
    const lines = linesOf(decode(found.bytes)?.text ?? '');
    return endLine <= lines.length ? anchorOf(lines, startLine, endLine) : undefined;
  }
  return undefined;
}

/** Reads a cited file again. The result holds its text under no policy, so it is for the person only. */
export async function checkCitation(
  repository: Repository,
  citation: Citation,
  signal?: AbortSignal,
): Promise<CitationCheck> {
  const { path, startLine, endLine, rev } = citation;
  const cited = { path, startLine, endLine, file: null };
  if (citation.repositoryId !== repository.id) return { state: 'foreign', ...cited };
  if (rev && !(await findCommit(repository, rev, signal))) return { state: 'missing', ...cited };
  const found = await readFileBytes(repository, citation, { maxBytes: maxCitedBytes, signal });
  if (found.kind !== 'bytes') return { state: found.kind === 'too_large' ? 'changed' : 'missing', ...cited };
  const decoded = decode(found.bytes);
  if (!decoded) return { state: 'changed', ...cited };

  const file = { text: decoded.text, encoding: decoded.encoding, sha256: sha256Of(found.bytes) };
  const lines = linesOf(file.text);
  if (file.sha256 === citation.sha256) {
    return { state: endLine <= lines.length ? 'current' : 'changed', ...cited, file };
  }
  const start =
    findAgain(lines, citation, citation.anchor) ??
    (rev ? undefined : findAgain(lines, citation, await recoverAnchor(repository, citation, signal)));
  if (!start) return { state: 'changed', ...cited, file };
  return { state: 'moved', path, startLine: start, endLine: start + endLine - startLine, file };
}
