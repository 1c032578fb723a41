import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { CheckOutput } from './check-output';
import { guardProcessTree } from './process-tree';
import type { PlannedCheck } from './related-tests';

/** A scratch copy that is ready for checks, with the environment and limits to run them under. */
export interface CheckWorkspace {
  copy: string;
  env: NodeJS.ProcessEnv;
  /** The temporary folder to remove if the app dies. */
  folder: string;
  timeLimitMs: number;
  signal?: AbortSignal | undefined;
}

export interface CheckEnd {
  exitCode: number | null;
  timedOut: boolean;
}

const lastOutputMs = 1000;
const longestTimerMs = 2 ** 31 - 1;

/** Returns how to run a command in the platform's shell, with arguments that the shell must not interpret. */
export function shellCall(
  { command, args }: Pick<PlannedCheck, 'command' | 'args'>,
  platform = process.platform,
) {
  if (platform !== 'win32') {
    // Without `-e`, only the last line of a multi-line command could fail the check.
    const flags = command.includes('\n') ? '-ec' : '-c';
    return {
      program: '/bin/sh',
      args: [flags, args.length > 0 ? `${command} "$@"` : command, 'sh', ...args],
    };
  }
  const line = [command.replace(/\s*\n\s*/g, ' && '), ...args.map((text) => `"${text}"`)].join(' ');
  return { program: process.env.ComSpec ?? 'cmd.exe', args: ['/d', '/s', '/c', `"${line}"`] };
}

/** Runs one check until it exits or times out, and then ends every process that it started. */
export async function runCheck(
  check: Pick<PlannedCheck, 'command' | 'args' | 'folder'>,
  { copy, env, folder, timeLimitMs, signal }: CheckWorkspace,
  output: CheckOutput,
  onOutput: () => void,
): Promise<CheckEnd> {
  signal?.throwIfAborted();
  const mark = randomUUID();
  const { program, args } = shellCall(check);
  const child = spawn(program, args, {
    cwd: join(copy, check.folder),
    env: { ...env, GITMANAGER_CHECK: mark },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
    windowsVerbatimArguments: true,
  });
  const endTree = guardProcessTree(child, mark, folder);
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output.add(text, stream);
      onOutput();
    });
  }
  const closed = new Promise((resolve) => child.on('close', resolve));
  const { promise: ended, resolve: end } = Promise.withResolvers<CheckEnd>();
  const stop = () => end({ exitCode: null, timedOut: !signal?.aborted });
  const timer = setTimeout(stop, Math.min(timeLimitMs, longestTimerMs));
  signal?.addEventListener('abort', stop);
  child.on('exit', (exitCode) => end({ exitCode, timedOut: false }));
  child.on('error', (error) => {
    output.add(`${error.message}\n`, child);
    end({ exitCode: null, timedOut: false });
  });

  const result = await ended;
  clearTimeout(timer);
  signal?.removeEventListener('abort', stop);
  await endTree();
  // A process that escaped could keep the pipes open forever.
  await Promise.race([closed, pause(lastOutputMs, undefined, { ref: false })]);
  for (const stream of streams) stream.destroy();
  output.end();
  signal?.throwIfAborted();
  return result;
}
