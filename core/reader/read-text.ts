import { listWorkingFiles } from '../git/commands/working-files';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { mayBeGarbled } from '../schemas/paths';
import type { ReadFileResult } from '../schemas/reading';
import { Refusal } from '../schemas/refusal';
import { cutAt } from '../schemas/text';
import { type CitedFile, cite } from './citations/citations';
import { type DetectedEncoding, decodeAs, linesOf } from './decode';
import { type FileSource, readFileBytes, sha256Of } from './file-bytes';
import { listFiles } from './listing';
import { anchorLines, keyedSha256, maskFile } from './masking/masked-file';
import { followPath } from './policy/links';
import { maxSharedBytes, type Policy, refusalFor, type SharedText } from './policy/policy';

/**
 * A text file as tools see it. Its `lines` have their secrets masked, and if there are any, its `sha256` is a
 * keyed hash.
 */
export interface TextFile extends CitedFile, DetectedEncoding {
  /** The lines before masking. They are never returned to a tool's caller. */
  rawLines: readonly string[];
  anchorLines: readonly string[];
}

export interface LineRequest {
  startLine?: number | undefined;
  endLine?: number | undefined;
  startColumn?: number | undefined;
}

export function textFileOf(
  file: Omit<TextFile, 'lines' | 'rawLines' | 'anchorLines'>,
  text: string,
  masked = maskFile(file.path, text),
): TextFile {
  const rawLines = linesOf(text);
  if (masked === text) return { ...file, rawLines, lines: rawLines, anchorLines: rawLines };
  const [{ path, sha256 }, lines] = [file, linesOf(masked)];
  return {
    ...file,
    sha256: keyedSha256(path, sha256),
    rawLines,
    lines,
    anchorLines: anchorLines(path, rawLines, lines),
  };
}

export function toTextFile(source: FileSource, { bytes, encoding, unsure }: SharedText): TextFile {
  const text = decodeAs(bytes, encoding);
  const masked = maskFile(source.path, text, unsure ? bytes : undefined);
  return textFileOf({ ...source, sha256: sha256Of(bytes), encoding, unsure }, text, masked);
}

export function citeText(repository: Repository, file: TextFile, startLine: number, endLine: number): string {
  return cite(repository, { ...file, lines: file.anchorLines }, startLine, endLine);
}

/** Refuses a path on disk that Git does not count among the project's files. */
async function refuseIfIgnored({ repository, signal, isTracked }: Policy, path: string): Promise<void> {
  if (await isTracked(path)) return;
  if ((await listWorkingFiles(repository, { paths: [path], signal })).length > 0) return;
  throw new Refusal(
    'path_refused',
    msg`${path} is ignored by Git, or belongs to a submodule.`,
    msg`Tools read the project's own files. A submodule can be opened as a repository by itself.`,
  );
}

/** Refuses a path that listings show, though no file can be opened by it. */
async function refuseIfListed(policy: Policy, { path, rev }: FileSource): Promise<void> {
  if (mayBeGarbled(path)) {
    throw new Refusal(
      'not_found',
      msg`The name ${path} is not valid UTF-8, so no tool can open that file.`,
      msg`Go on without it, or ask the user.`,
    );
  }
  if ((await listFiles(policy, path, rev)).length === 0) return;
  throw new Refusal(
    'not_found',
    msg`${path || '.'} is a folder or a submodule, and not a file.`,
    msg`See what exists with list_files. Ignored files and submodules are left out.`,
  );
}

/** Reads a file for a tool, through any links, and judges it. */
export async function openFile(policy: Policy, given: string, rev: string | undefined, maxBytes: number) {
  const { repository, signal } = policy;
  const source = { path: await followPath(policy, given, rev), rev };
  const found = await readFileBytes(repository, source, { maxBytes, signal });
  if (found.kind === 'missing') await refuseIfListed(policy, source);
  else if (!rev) await refuseIfIgnored(policy, source.path);
  return { source, verdict: await policy.judge(source, found) };
}

/** Opens a text file for a tool, or refuses it by name. */
export async function openText(policy: Policy, given: string, rev: string | undefined): Promise<TextFile> {
  const { source, verdict } = await openFile(policy, given, rev, maxSharedBytes);
  if (verdict.kind !== 'text') throw refusalFor(given, verdict.kind);
  return toTextFile(source, verdict);
}

/** The first and last line asked for, within the file. */
export function requestedLines(
  { path, lines }: TextFile,
  { startLine = 1, endLine = Infinity }: LineRequest,
) {
  if (endLine < startLine) {
    throw new Refusal(
      'invalid_argument',
      msg`endLine comes before startLine.`,
      msg`Correct it and try again.`,
    );
  }
  if (startLine > Math.max(lines.length, 1)) {
    throw new Refusal(
      'invalid_argument',
      msg`${path} ends at line ${lines.length}.`,
      msg`Ask for lines that the file has.`,
    );
  }
  return { first: startLine, last: Math.min(endLine, lines.length) };
}

function restOfLine(line: string, startColumn: number): string {
  if (startColumn === 1 || startColumn <= line.length) return line.slice(cutAt(line, startColumn - 1).length);
  throw new Refusal(
    'invalid_argument',
    msg`That line ends at column ${line.length}.`,
    msg`Pass the nextColumn of the page before, or leave startColumn out.`,
  );
}

/** Returns as many whole lines as fit in a page. A line is cut only if it is longer than a page by itself. */
export function readPage(
  { repository }: Policy,
  file: TextFile,
  range: LineRequest,
  limit: { lines: number; characters: number },
): ReadFileResult {
  const { path, lines, sha256, encoding, unsure } = file;
  const { first, last } = requestedLines(file, range);
  const firstLine = lines[first - 1] ?? '';
  const rest = restOfLine(firstLine, range.startColumn ?? 1);
  let text = cutAt(rest, limit.characters);
  const nextColumn = text === rest ? null : firstLine.length - rest.length + text.length + 1;
  let endLine = Math.min(first, last);
  for (const line of nextColumn ? [] : lines.slice(first, Math.min(last, first - 1 + limit.lines))) {
    if (text.length + line.length > limit.characters) break;
    text += line;
    endLine++;
  }
  const nextLine = nextColumn ? first : endLine < last ? endLine + 1 : null;
  return {
    path,
    text,
    startLine: first,
    endLine,
    totalLines: lines.length,
    sha256,
    encoding,
    encodingUnsure: unsure,
    truncated: nextLine !== null,
    nextLine,
    nextColumn,
    citation: lines.length > 0 ? citeText(repository, file, first, endLine) : null,
  };
}
