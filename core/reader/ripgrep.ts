import { spawn } from 'node:child_process';
import { sep } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { childEnvironment } from '../git/environment';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

export interface Pattern {
  query: string;
  regex: boolean;
  caseSensitive: boolean;
}

const next = String.raw`[\x80-\xBF]`;
const noNext = String.raw`(?:[^\x80-\xBF]|$)`;

/** Matches where bytes are not UTF-8: a character cut short, a byte too many, or a form that is forbidden. */
const notUtf8 = `(?-iu:${[
  String.raw`(?:[\xC2-\xF4]|[\xE0-\xF4]${next}|[\xF0-\xF4]${next}{2})${noNext}`,
  String.raw`(?:^|[\x00-\x7F]|[\xC2-\xDF]${next}|[\xE0-\xEF]${next}{2}|[\xF0-\xF4]${next}{3})${next}`,
  String.raw`[\xC0\xC1\xF5-\xFF]|\xE0[\x80-\x9F]|\xED[\xA0-\xBF]|\xF0[\x80-\x8F]|\xF4[\x90-\xBF]`,
].join('|')})`;

function patternArgs({ query, regex, caseSensitive }: Pattern): string[] {
  const expression = regex ? query : query.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
  return ['--crlf', caseSensitive ? '--case-sensitive' : '--ignore-case', `--regexp=${expression}`];
}

async function ripgrep(
  args: readonly string[],
  options: { cwd?: string; input?: Buffer; signal?: AbortSignal } = {},
) {
  const { rgPath } = await import('@vscode/ripgrep');
  const { cwd, input, signal } = options;
  const child = spawn(rgPath, ['--no-config', ...args], {
    cwd,
    signal,
    env: childEnvironment(),
    windowsHide: true,
  });
  // It stops reading once it has enough matches.
  child.stdin.on('error', () => {}).end(input);
  const [code, output, complaint] = await Promise.all([
    new Promise<number | null>((resolve, reject) => child.on('error', reject).on('close', resolve)),
    buffer(child.stdout),
    text(child.stderr),
  ]);
  return { failed: code !== 0 && code !== 1, output: output.toString(), complaint };
}

/** The byte offset of the first match on each matching line of UTF-8 text. Its engine takes linear time. */
export async function findOffsets(input: Buffer, pattern: Pattern, limit: number, signal: AbortSignal) {
  const format = ['--byte-offset', '--column', '--no-line-number', '--max-columns=1'];
  const args = [...patternArgs(pattern), ...format, '--text', '--encoding=none', `--max-count=${limit}`, '-'];
  const { failed, output, complaint } = await ripgrep(args, { input, signal });
  if (failed) {
    const cause = /^error: (.*)/m.exec(complaint)?.[1] ?? complaint.replace(/^rg: |\n.*/gs, '');
    throw new Refusal(
      'invalid_argument',
      msg`The query is not a valid regular expression: ${cause}`,
      msg`Correct it, or leave regex off to search for it as text.`,
    );
  }
  return Array.from(
    output.matchAll(/^(\d+):(\d+):/gm),
    ([, column, line]) => Number(line) + Number(column) - 1,
  );
}

/**
 * The working files that certainly hold no match. Any other may: ripgrep has its own idea of what is ignored,
 * and cannot decode a file in a legacy encoding.
 */
export async function ruleOutFiles(
  root: string,
  directory: string,
  pattern: Pattern,
  signal: AbortSignal,
): Promise<Set<string>> {
  const dependsOnEncoding = pattern.regex || /\P{ASCII}/u.test(pattern.query);
  const args = [
    ...patternArgs(pattern),
    ...(dependsOnEncoding ? [`--regexp=${notUtf8}`] : []),
    ...['--files-without-match', '--null', '--with-filename', '--binary', '--no-messages'],
    ...['--hidden', '--no-ignore-dot', '--glob=!.git', `./${directory}`],
  ];
  const { output } = await ripgrep(args, { cwd: root, signal });
  return new Set(
    output
      .replaceAll(sep, '/')
      .split('\0')
      .map((path) => path.slice('./'.length)),
  );
}

export async function ripgrepVersion(): Promise<string> {
  return (await ripgrep(['--version'])).output.replace(/\n.*/s, '');
}
