import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { childEnvironment } from '../../git/process/environment';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';

/** What to search for: literal text, or a regular expression in ripgrep's syntax. */
export interface Pattern {
  query: string;
  regex: boolean;
  caseSensitive: boolean;
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
}

/** An accent is one character in most files, and a mark after its letter in some. */
export function literalForms(text: string): string[] {
  return [...new Set([text, text.normalize('NFC'), text.normalize('NFD')])];
}

function refuseFailure(status: number | string, stderr: string): Refusal {
  return new Refusal(
    'internal',
    msg`ripgrep failed with status ${status}, so the search has no result.`,
    msg`Try again. If it fails again, run "gitmanager doctor".`,
    stderr || undefined,
  );
}

function refusePattern(stderr: string): Refusal {
  const cause = /^error: (.*)/m.exec(stderr)?.[1] ?? stderr.replace(/^rg: |\n.*/gs, '');
  return new Refusal(
    'invalid_argument',
    msg`The query is not a valid regular expression: ${cause}`,
    msg`Correct it, or leave regex off to search for it as text.`,
  );
}

/** Runs ripgrep, and returns what it printed. `explain` words an error that ripgrep itself reports. */
export async function ripgrep(
  args: readonly string[],
  options: { cwd?: string; input?: Buffer; signal?: AbortSignal; explain?(stderr: string): Refusal } = {},
): Promise<{ output: string; isComplete: boolean }> {
  const { rgPath } = await import('@vscode/ripgrep');
  const { cwd, input, signal, explain } = options;
  const child = spawn(rgPath, ['--no-config', '--no-ignore-messages', ...args], {
    cwd,
    signal,
    env: childEnvironment(),
    windowsHide: true,
  });
  // It stops reading once it has enough matches.
  child.stdin.on('error', () => {}).end(input);
  const [[status, killedBy], stdout, errors] = await Promise.all([
    once(child, 'close'),
    buffer(child.stdout),
    buffer(child.stderr),
  ]);
  const stderr = errors.toString();
  // 1 means no match. Under `--no-messages`, a silent 2 means that some file could not be opened.
  if (status === 0 || status === 1 || (status === 2 && !stderr && args.includes('--no-messages')))
    return { output: stdout.toString(), isComplete: status !== 2 };
  throw status === 2 && stderr && explain ? explain(stderr) : refuseFailure(status ?? killedBy, stderr);
}

/** The byte offset of the first match on each matching line of UTF-8 text. ripgrep's engine takes linear time. */
export async function findOffsets(input: Buffer, pattern: Pattern, limit: number, signal: AbortSignal) {
  // Under `--crlf`, ripgrep never matches `\z`. It searches line by line, so `$` means the same.
  if (pattern.regex && /(?<!\\)(?:\\\\)*\\z/.test(pattern.query))
    throw new Refusal(
      'invalid_argument',
      msg`The query cannot match the end of a file.`,
      msg`Use $ for the end of a line.`,
    );
  const expressions = pattern.regex ? [pattern.query] : literalForms(pattern.query).map(escapeRegex);
  const args = [
    pattern.caseSensitive ? '--case-sensitive' : '--ignore-case',
    ...expressions.map((expression) => `--regexp=${expression}`),
    ...['--byte-offset', '--column', '--no-line-number', '--max-columns=1'],
    ...['--crlf', '--text', '--encoding=none', `--max-count=${limit}`, '-'],
  ];
  const { output } = await ripgrep(args, { input, signal, explain: refusePattern });
  return Array.from(
    // A match of `\A` comes with no column.
    output.matchAll(/^(?:(\d+):)?(\d+):/gm),
    ([, column = 1, line]) => Number(line) + Number(column) - 1,
  );
}

export async function ripgrepVersion(): Promise<string> {
  return (await ripgrep(['--version'])).output.replace(/\n.*/s, '');
}
