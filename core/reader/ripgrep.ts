import { spawn } from 'node:child_process';
import { buffer, text } from 'node:stream/consumers';
import { childEnvironment } from '../git/environment';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { maxCitedBytes } from './citations';
import { legacyPatterns } from './legacy-patterns';
import { secretMask } from './masking';
import { secretExpressions } from './secret-patterns';

export interface Pattern {
  query: string;
  regex: boolean;
  caseSensitive: boolean;
}

function patternArgs({ query, regex, caseSensitive }: Pattern): string[] {
  // An accent is one character in most files, and a mark after its letter in some.
  const forms = new Set([query, query.normalize('NFC'), query.normalize('NFD')]);
  const expressions = regex
    ? [query]
    : Array.from(forms, (form) => form.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&'));
  const caseFlag = caseSensitive ? '--case-sensitive' : '--ignore-case';
  return ['--crlf', caseFlag, ...expressions.map((expression) => `--regexp=${expression}`)];
}

function patternRefusal(complaint: string): Refusal {
  const cause = /^error: (.*)/m.exec(complaint)?.[1] ?? complaint.replace(/^rg: |\n.*/gs, '');
  return new Refusal(
    'invalid_argument',
    msg`The query is not a valid regular expression: ${cause}`,
    msg`Correct it, or leave regex off to search for it as text.`,
  );
}

async function ripgrep(
  args: readonly string[],
  options: { cwd?: string; input?: Buffer; signal?: AbortSignal } = {},
) {
  const { rgPath } = await import('@vscode/ripgrep');
  const { cwd, input, signal } = options;
  const child = spawn(rgPath, ['--no-config', '--no-messages', '--no-ignore-messages', ...args], {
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
  // It also exits with 2 for a file that it could not open, but says nothing of that.
  if (code === 2 && complaint) throw patternRefusal(complaint);
  return output.toString();
}

/** The byte offset of the first match on each matching line of UTF-8 text. Its engine takes linear time. */
export async function findOffsets(input: Buffer, pattern: Pattern, limit: number, signal: AbortSignal) {
  const format = ['--byte-offset', '--column', '--no-line-number', '--max-columns=1'];
  const args = [...patternArgs(pattern), ...format, '--text', '--encoding=none', `--max-count=${limit}`, '-'];
  const output = await ripgrep(args, { input, signal });
  return Array.from(
    output.matchAll(/^(\d+):(\d+):/gm),
    ([, column, line]) => Number(line) + Number(column) - 1,
  );
}

/** Tells which working files may hold a match, among them those that ripgrep ignores though Git may not. */
export async function screenFiles(root: string, directory: string, pattern: Pattern, signal: AbortSignal) {
  const list = async (args: readonly string[]) => {
    const walk = [
      '--null',
      '--hidden',
      '--no-ignore-dot',
      '--glob=!.git',
      '--path-separator=/',
      `./${directory}`,
    ];
    const output = await ripgrep([...args, ...walk], { cwd: root, signal });
    return new Set(output.slice('./'.length, -1).split('\0./'));
  };
  // A query can match a mask. Whether its file is read must then not depend on what the mask hides.
  const mayMatchMask =
    pattern.regex || secretMask.includes(pattern.query.toLowerCase()) || /\[m|t\]/i.test(pattern.query);
  const others = [
    ...(await legacyPatterns(pattern.query, pattern.regex)),
    ...(mayMatchMask ? secretExpressions : []),
  ];
  const [walked, matching] = await Promise.all([
    // A file that is too large is named whether or not it matches. Asking each size once is enough for that.
    list(['--files', `--max-filesize=${maxCitedBytes}`]),
    list(['--files-with-matches', ...patternArgs(pattern), ...others.map((other) => `--regexp=${other}`)]),
  ]);
  return (path: string) => matching.has(path) || !walked.has(path);
}

export async function ripgrepVersion(): Promise<string> {
  return (await ripgrep(['--version'])).replace(/\n.*/s, '');
}
