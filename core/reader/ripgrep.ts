import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import { childEnvironment } from '../git/process/environment';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

export interface Pattern {
  query: string;
  regex: boolean;
  caseSensitive: boolean;
}

export function patternArgs({ query, regex, caseSensitive }: Pattern): string[] {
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

/** `onLog` is given each line that it writes about a file or about its own work. */
export async function ripgrep(
  args: readonly string[],
  options: { cwd?: string; input?: Buffer; onLog?(line: string): void; signal?: AbortSignal } = {},
) {
  const { rgPath } = await import('@vscode/ripgrep');
  const { cwd, input, onLog, signal } = options;
  const child = spawn(rgPath, ['--no-config', '--no-ignore-messages', ...args], {
    cwd,
    signal,
    env: childEnvironment(),
    windowsHide: true,
  });
  // It stops reading once it has enough matches.
  child.stdin.on('error', () => {}).end(input);
  let complaint = '';
  createInterface(child.stderr).on('line', (line) => {
    if (/^rg: (?:DEBUG\||\.[\\/])/.test(line)) onLog?.(line);
    else if (complaint || line.startsWith('rg: ')) complaint += `${line}\n`;
  });
  const [code, output] = await Promise.all([
    new Promise<number | null>((resolve, reject) => child.on('error', reject).on('close', resolve)),
    buffer(child.stdout),
  ]);
  // It also exits with 2 for a file that it could not open.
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

export async function ripgrepVersion(): Promise<string> {
  return (await ripgrep(['--version'])).replace(/\n.*/s, '');
}
