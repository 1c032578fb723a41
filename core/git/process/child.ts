import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { Socket } from 'node:net';
import { setPriority } from 'node:os';
import { Readable } from 'node:stream';
import { setTimeout as pause } from 'node:timers/promises';
import { endWithDescendants } from './processes';

export interface GitCommand<Input = string | Uint8Array | Readable> {
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: Input | undefined;
}

/** The exit code, the name of the signal that ended Git, or the error that kept it from starting. */
export type Ending = number | string | Error;

export interface RunningGit {
  output: AsyncIterable<Buffer>;
  ended: Promise<Ending>;
  /** Ends Git and what it has started, unless it has ended already. */
  end(): void;
}

export const keptErrorCharacters = 200_000;
const stderrWait = { times: 5, ms: 100 };
const taskkillWaitMs = 10_000;
const readEndsItselfMs = 300;

/** Ends a child with its process group, or on Windows with its descendants. */
export function endProcessTree(child: ChildProcess): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  if (process.platform === 'win32') {
    // Windows gives the id to no other process while Node has the child's handle, which only the event loop closes.
    const { status } = spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f'], {
      windowsHide: true,
      stdio: 'ignore',
      timeout: taskkillWaitMs,
    });
    if (status !== 0) child.kill();
    return;
  }
  try {
    process.kill(-child.pid, 'SIGTERM');
  } catch {
    child.kill();
  }
}

/** Ends a Git that shares our process group. Its hooks have to be found one by one. */
export function endWithHooks(child: ChildProcess): void {
  if (process.platform === 'win32' || child.pid === undefined) endProcessTree(child);
  else if (child.exitCode === null && child.signalCode === null) endWithDescendants(child.pid);
}

/** Low enough for twenty threads to weigh less than one of ours, and above what Windows runs only when idle. */
function lowerPriority({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) setPriority(pid, 15);
  } catch {
    // It has ended already, or the system does not allow it.
  }
}

/**
 * A hook may leave a program running that keeps standard error open for good, so the wait for it to close is short.
 * That wait is counted in steps, so that time in which this process was too busy to read does not use it up.
 */
function waitForEnd(child: ChildProcessWithoutNullStreams): Promise<Ending> {
  return new Promise((resolve) => {
    child.on('error', resolve).on('close', (code, endedBy) => resolve(code ?? endedBy ?? 128));
    child.on('exit', async (code, endedBy) => {
      for (let step = 0; step < stderrWait.times && !child.stderr.closed; step++)
        await pause(stderrWait.ms, null, { ref: false });
      if (child.stderr instanceof Socket && !child.stderr.destroyed) child.stderr.unref();
      resolve(code ?? endedBy ?? 128);
    });
  });
}

/** Starts Git as a child of this process. */
export function startChild(
  { args, cwd, env, input }: GitCommand,
  options: {
    isRead: boolean;
    detached: boolean;
    keepsTerminal: boolean | undefined;
    lowPriority: boolean | undefined;
  },
  onStderr: (text: string) => void,
): RunningGit {
  const child = spawn('git', args, { cwd, env, windowsHide: true, detached: options.detached });
  if (options.lowPriority) lowerPriority(child);
  const ended = waitForEnd(child);
  child.stderr.setEncoding('utf8').on('data', onStderr);
  // Git may exit before it reads its input; its exit code then says why.
  child.stdin.on('error', () => {});
  if (input instanceof Readable) input.on('error', () => child.stdin.end()).pipe(child.stdin);
  else child.stdin.end(input);
  const end = () => (options.keepsTerminal ? endWithHooks(child) : endProcessTree(child));
  // Waiting for taskkill holds up this process, and most reads end by themselves once nobody takes their output.
  const endSoon = () => void setTimeout(end, readEndsItselfMs).unref();
  return { output: child.stdout, ended, end: options.isRead && process.platform === 'win32' ? endSoon : end };
}
