import { maxCitedBytes } from '../citations/citations';
import { findRequiredTexts } from './required-texts';
import { escapeRegex, type Pattern, ripgrep } from './ripgrep';

const anyBytes = String.raw`(?-u:[^\n]*)`;
const continuation = String.raw`[\x80-\xBF]`;

/** Matches bytes that are not UTF-8: a character cut short, a byte too many, a forbidden form, or ISO-2022's escape. */
const otherEncoding = [
  String.raw`(?:[\xC2-\xF4]|[\xE0-\xF4]${continuation}|[\xF0-\xF4]${continuation}{2})(?:[^\x80-\xBF]|$)`,
  String.raw`(?:^|[\x00-\x7F]|[\xC2-\xDF]${continuation}|[\xE0-\xEF]${continuation}{2}|[\xF0-\xF4]${continuation}{3})${continuation}`,
  String.raw`[\x1B\xC0\xC1\xF5-\xFF]|\xE0[\x80-\x9F]|\xED[\xA0-\xBF]|\xF0[\x80-\x8F]|\xF4[\x90-\xBF]`,
].map((bytes) => `(?-iu:${bytes})`);

/**
 * Has ripgrep walk a folder, and tells of each file that it searched whether the file may match once it is decoded
 * and masked. A file that ripgrep skipped, as ignored, binary, too large or unreadable, is not in the result.
 */
export async function prefilterFiles(
  { root, directory, signal }: { root: string; directory: string; signal: AbortSignal },
  pattern: Pattern,
): Promise<Map<string, boolean>> {
  const mayMatch = new Map<string, boolean>();
  const required = await findRequiredTexts(pattern);
  if (!required) return mayMatch;
  const expressions = required.map((texts) => texts.map(escapeRegex).join(anyBytes));
  // Only ASCII has the same bytes in every encoding.
  if (/\P{ASCII}/u.test(required.join())) expressions.push(...otherEncoding);
  const hasInlineFlags = pattern.regex && pattern.query.includes('(?');
  const args = [
    pattern.caseSensitive && !hasInlineFlags ? '--case-sensitive' : '--ignore-case',
    ...expressions.map((expression) => `--regexp=${expression}`),
    ...['--hidden', '--no-ignore-dot', '--glob=!.git', `--max-filesize=${maxCitedBytes}`, '--no-messages'],
    ...['--count', '--include-zero', '--max-count=1', '--with-filename', '--null', '--path-separator=/'],
    `./${directory}`,
  ];
  const output = await ripgrep(args, { cwd: root, signal });
  for (const [, path = '', count] of output.matchAll(/\.\/([^\0]*)\0(\d+)\n/gy))
    mayMatch.set(path, count !== '0');
  // ripgrep does not check the size of a file that it is given by name.
  mayMatch.delete(directory);
  return mayMatch;
}
