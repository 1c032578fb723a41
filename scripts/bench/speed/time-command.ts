import { execFileSync } from 'node:child_process';
import type { TestRepository } from '../../../testing/sandbox';

/** Times a command inside a shell, which leaves out the time that this large process takes to start a child. */
export function timeCommand({ root, env }: TestRepository, ...command: string[]): number {
  const script = 'TIMEFORMAT=%3R; { time "$@" >/dev/null 2>&1 </dev/null; } 2>&1; true';
  return Number(execFileSync('bash', ['-c', script, 'bash', ...command], { cwd: root, env })) * 1000;
}

/** As `timeCommand`, for a command whose time means nothing if it fails. */
export function timeSuccess({ root, env }: TestRepository, ...command: string[]): number {
  const script = 'TIMEFORMAT=%3R; { time "$@" >/dev/null 2>&3 </dev/null; } 3>&2 2>&1';
  return (
    Number(execFileSync('bash', ['-c', script, 'bash', ...command], { cwd: root, env, stdio: 'pipe' })) * 1000
  );
}
