import type { Repository } from '../../git/repository';
import { mayBeGarbled } from '../../schemas/paths';
import { maxCitedBytes } from '../citations/citations';
import { declaresWideEncoding } from '../declared-encoding';
import { anyDigit, findRequiredTexts, type RequiredTexts } from './required-texts';
import { escapeRegex, type Pattern, ripgrep } from './ripgrep';

interface Scope {
  repository: Repository;
  directory: string;
  signal: AbortSignal;
}

const anyBytes = String.raw`(?-u:[^\n]*)`;
const continuation = String.raw`[\x80-\xBF]`;

/** Matches bytes that are not UTF-8: a character cut short, a byte too many, a forbidden form, or ISO-2022's escape. */
const otherEncoding = [
  String.raw`(?:[\xC2-\xF4]|[\xE0-\xF4]${continuation}|[\xF0-\xF4]${continuation}{2})(?:[^\x80-\xBF]|$)`,
  String.raw`(?:^|[\x00-\x7F]|[\xC2-\xDF]${continuation}|[\xE0-\xEF]${continuation}{2}|[\xF0-\xF4]${continuation}{3})${continuation}`,
  String.raw`[\x1B\xC0\xC1\xF5-\xFF]|\xE0[\x80-\x9F]|\xED[\xA0-\xBF]|\xF0[\x80-\x8F]|\xF4[\x90-\xBF]`,
].map((bytes) => `(?-iu:${bytes})`);

function toSearchArgs(required: RequiredTexts, { query, regex, caseSensitive }: Pattern): string[] {
  const expressions = required
    .map((texts) => texts.map(escapeRegex).join(anyBytes))
    .map((expression) => (regex ? expression.replaceAll(anyDigit, '\\d') : expression));
  // Only ASCII has the same bytes in every encoding.
  if (/\P{ASCII}/u.test(required.join())) expressions.push(...otherEncoding);
  const hasInlineFlags = regex && query.includes('(?');
  return [
    caseSensitive && !hasInlineFlags ? '--case-sensitive' : '--ignore-case',
    ...expressions.map((expression) => `--regexp=${expression}`),
  ];
}

async function walk({ repository, directory, signal }: Scope, args: readonly string[]) {
  const options = ['--hidden', '--no-ignore-dot', '--glob=!.git', `--max-filesize=${maxCitedBytes}`];
  const format = ['--no-messages', '--null', '--path-separator=/'];
  const { output, isComplete } = await ripgrep([...args, ...options, ...format, `./${directory}`], {
    cwd: repository.root,
    signal,
  });
  return { paths: new Set(output.slice('./'.length, -1).split('\0./')), isComplete };
}

/**
 * Keeps those of Git's files that may match once they are decoded and masked. A file is left out only if ripgrep
 * searched it and found nothing, so one that ripgrep skips, as ignored, too large or unreadable, is kept.
 */
export async function prefilterFiles(scope: Scope, listFiles: () => Promise<string[]>, pattern: Pattern) {
  const required = await findRequiredTexts(pattern);
  const listing = listFiles();
  if (!required) return listing;
  const search = toSearchArgs(required, pattern);
  // ripgrep does not check the size of a file that it is given by name.
  const isAlwaysKept = (path: string) => path === scope.directory || mayBeGarbled(path);
  const [files, hasWideFiles, walked, matching] = await Promise.all([
    listing,
    listing.then((paths) => declaresWideEncoding(scope.repository, scope.directory, paths)),
    walk(scope, ['--files']),
    walk(scope, ['--files-with-matches', ...search]),
  ]);
  if (matching.isComplete && !hasWideFiles)
    return files.filter((path) => matching.paths.has(path) || !walked.paths.has(path) || isAlwaysKept(path));
  // This list also lacks the files that are unreadable or look binary. It is slow, since each line is a write.
  const { paths: ruledOut } = await walk(scope, ['--files-without-match', ...search]);
  return files.filter((path) => !ruledOut.has(path) || isAlwaysKept(path));
}
