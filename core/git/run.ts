import { existsSync } from 'node:fs';
import { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { msg } from '../schemas/message';
import { hasCode, Refusal } from '../schemas/refusal';
import { redactUrls } from './formats/url';
import type { WriteLock } from './lock';
import { needsGit } from './missing';
import { keptErrorCharacters, startChild } from './process/child';
import { readEnvironment, withConfig, writeEnvironment } from './process/environment';
import { canLaunch, launchGit } from './process/launcher';
import { readLoginPath } from './process/login-path';
import { configWithoutHooks } from './programs/configured-hooks';
import { hookEventsFor } from './programs/hook-events';
import { listProgramsForArgs, requireProgramsSeen } from './programs/require-seen';
import type { GitFolder } from './repository';

export interface GitOptions {
  signal?: AbortSignal | undefined;
  /** Git may ask for a password on this process's terminal, although `signal` can cancel it. */
  keepsTerminal?: boolean | undefined;
  input?: string | Uint8Array | Readable;
  env?: Record<string, string>;
  config?: Record<string, string>;
  /** A few literal paths, put after `--`. For many, see `stdinPaths` and `inBatches`. */
  paths?: readonly string[] | undefined;
  /** Any number of literal paths, for a command that takes `--pathspec-from-file`. */
  stdinPaths?: readonly string[];
  /** Exit codes besides 0 that the caller expects, and will read from the result. */
  expect?: readonly number[];
  /** For a write that is GitManager's own bookkeeping, and not a command of the user's. No hook of any kind runs. */
  withoutHooks?: boolean;
  /** Receives standard error as it comes: progress, and what hooks print. */
  onProgress?: ((text: string) => void) | undefined;
}

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

/** `--` alone does not stop Git from reading `*` or a leading `:` in a name as a pattern. */
function literal(path: string): string {
  return `:(literal)${path}`;
}

/**
 * Strips passwords and terminal escapes. Git and hooks colour their messages and erase lines, even with no
 * terminal to show it.
 */
function forDisplay(stderr: string): string {
  return redactUrls(stripVTControlCharacters(stderr));
}

function startFailure(root: string, error: Error): Refusal {
  if (!existsSync(root)) {
    return new Refusal(
      'not_found',
      msg`The folder ${root} no longer exists.`,
      msg`Put it back, or open another.`,
    );
  }
  return needsGit(
    hasCode(error, 'ENOENT')
      ? msg`Git is not installed, or not on the PATH.`
      : msg`Git could not be started: ${error.message}`,
  );
}

function diskFull(command: string, output: string, Failure = Refusal): Refusal {
  return new Failure(
    'storage_failed',
    msg`git ${command} could not write, because the disk is full or a limit on size was reached.`,
    msg`Free some space, and try again.`,
    output,
  );
}

/** Git was killed before it could clean up, so its lock files may still be there. */
export class GitKilled extends Refusal {}

/** Whether Git ended with no chance to remove its lock files. On Windows, cancelling kills it too. */
export function mayHaveLeftLocks(error: unknown): boolean {
  return (
    error instanceof GitKilled || (process.platform === 'win32' && hasCode(Refusal.from(error), 'cancelled'))
  );
}

/** The refusal for a Git that a signal ended, in which case it prints nothing. */
function endedBySignal(command: string, signal: string, output: string): Refusal {
  if (['SIGINT', 'SIGTERM', 'SIGHUP'].includes(signal)) return Refusal.from(AbortSignal.abort().reason);
  if (signal === 'SIGXFSZ') return diskFull(command, output, GitKilled);
  return new GitKilled(
    'git_failed',
    msg`git ${command} was ended by ${signal}.`,
    msg`Check that the computer has memory to spare, and try again.`,
    output,
  );
}

/** The refusal for a Git command that failed in a way its caller has no better words for. */
export function gitFailure(command: string, output: string): Refusal {
  // Callers that can do without the content go by the code, so it stays `git_failed`.
  if (/^fatal: transport '.*' not allowed/m.test(output) && output.includes('promisor')) {
    return new Refusal(
      'git_failed',
      msg`This partial clone lacks that content, and may not fetch it.`,
      msg`Review the repository's programs in the window, or with "gitmanager trust". Until then no remote is contacted.`,
      output.trim(),
    );
  }
  const lacking = /^fatal: could not fetch ([0-9a-f]+) from promisor remote/m.exec(output)?.[1];
  if (lacking) {
    return new Refusal(
      'git_failed',
      msg`This partial clone lacks the object ${lacking}, and could not fetch it.`,
      msg`Check that the remote can be reached, and try again.`,
      output.trim(),
    );
  }
  if (
    /No space left on device|Disk quota exceeded|Out of diskspace|File too large|^(?:error|fatal): unable to write (?:file|new.index)/im.test(
      output,
    )
  )
    return diskFull(command, output.trim());
  const lines = output.trim().split('\n');
  const cause = lines.find((line) => /^(?:fatal|error): /.test(line)) ?? lines.at(-1) ?? '';
  const hint = /\.lock': File exists/.test(output)
    ? msg`Another Git command is running here. Wait for it, or delete the lock file if none is.`
    : msg`Fix the problem that Git names, and try again.`;
  return new Refusal(
    'git_failed',
    msg`git ${command} failed: ${cause.replace(/^\w+: /, '')}`,
    hint,
    output.trim(),
  );
}

/** The only place that starts Git. Yields its output, and returns how it ended. */
async function* spawnGit(
  kind: 'read' | 'write',
  { root, withoutGit, lowPriority }: GitFolder,
  args: readonly string[],
  environment: NodeJS.ProcessEnv,
  { signal, keepsTerminal, input, env, config = {}, paths, stdinPaths, expect = [], onProgress }: GitOptions,
): AsyncGenerator<Buffer, Omit<GitResult, 'stdout'>> {
  signal?.throwIfAborted();
  if (withoutGit) throw needsGit();
  const pathArgs = stdinPaths
    ? ['--pathspec-from-file=-', '--pathspec-file-nul']
    : paths
      ? ['--', ...paths.map(literal)]
      : [];
  const command = {
    args: [...args, ...pathArgs],
    cwd: root,
    env: withConfig({ ...environment, ...env }, config),
    input: stdinPaths ? stdinPaths.map(literal).join('\0') : input,
  };
  // Its own process group lets Cancel reach hooks and transports. Without a signal it keeps the terminal.
  // Linux shares the processor between sessions first, and would ignore the priority of a detached Git.
  const detached = signal !== undefined && !keepsTerminal && !lowPriority && process.platform !== 'win32';
  let stderr = '';
  const onStderr = (text: string) => {
    stderr = (stderr + text).slice(-keptErrorCharacters);
    onProgress?.(forDisplay(text));
  };
  // A write is our own child, so that its hooks get exactly our variables.
  const isPlainRead = kind === 'read' && !keepsTerminal && !lowPriority && !onProgress;
  const git =
    isPlainRead && canLaunch(command)
      ? launchGit(command, detached, onStderr)
      : startChild(command, { isRead: kind === 'read', detached, keepsTerminal, lowPriority }, onStderr);
  signal?.addEventListener('abort', git.end);

  try {
    yield* git.output;
    const code = await git.ended;
    if (code instanceof Error) throw startFailure(root, code);
    if (code !== 0) signal?.throwIfAborted();
    if (typeof code === 'string') throw endedBySignal(args[0] ?? '', code, forDisplay(stderr));
    if (code !== 0 && !expect.includes(code)) throw gitFailure(args[0] ?? '', forDisplay(stderr));
    return { code, stderr: forDisplay(stderr) };
  } finally {
    signal?.removeEventListener('abort', git.end);
    git.end();
    if (input instanceof Readable) input.destroy();
  }
}

async function collect(output: ReturnType<typeof spawnGit>): Promise<GitResult> {
  const chunks: Buffer[] = [];
  for (;;) {
    const next = await output.next();
    if (next.done) return { ...next.value, stdout: Buffer.concat(chunks) };
    chunks.push(next.value);
  }
}

/** Git writes to a pipe record by record unless told that nobody waits for the first of them. */
export const inBlocks = { GIT_FLUSH: '0' };

/** Streams a read. Leaving the loop early ends Git. */
export function streamGit(folder: GitFolder, args: readonly string[], options: GitOptions = {}) {
  return spawnGit('read', folder, args, readEnvironment(folder), options);
}

/** Runs a command that only reads. It takes no lock, runs no hook or untrusted program, and never waits for a write. */
export function readGit(
  folder: GitFolder,
  args: readonly string[],
  options?: GitOptions,
): Promise<GitResult> {
  return collect(streamGit(folder, args, { ...options, env: { ...inBlocks, ...options?.env } }));
}

/** A read whose output is text, without its last line end. */
export async function readText(
  folder: GitFolder,
  args: readonly string[],
  options?: GitOptions,
): Promise<string> {
  return (await readGit(folder, args, options)).stdout.toString().replace(/\n$/, '');
}

/**
 * Runs a command that changes the repository, with the user's hooks and configuration. It is refused if it could
 * run a hook or a program that came with the repository and that no person has seen.
 */
export async function writeGit(
  lock: WriteLock<GitFolder>,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  const environment = writeEnvironment(lock.repository, await readLoginPath());
  const hasHooks = !options.withoutHooks && hookEventsFor(args[0] ?? '').length > 0;
  requireProgramsSeen(lock.repository, listProgramsForArgs(lock.repository, args, hasHooks));
  const config = { ...(!hasHooks && configWithoutHooks(lock.repository)), ...options.config };
  return collect(spawnGit('write', lock.repository, args, environment, { ...options, config }));
}
