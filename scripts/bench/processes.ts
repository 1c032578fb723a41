import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { TestRepository } from '../../testing/sandbox';

const sampleEveryMs = 50;
const msPerTick = 10;

type Pid = number | null | undefined;

/** A process and all that it started. This and the rest read `/proc`, and so give nothing except on Linux. */
function processTree(pid: Pid): Pid[] {
  const children = threadsOf(pid).flatMap(
    (thread) => readProc(`${pid}/task/${thread}/children`).match(/\d+/g) ?? [],
  );
  return [pid, ...children.flatMap((child) => processTree(Number(child)))];
}

function sumOfField(pid: Pid, file: string, field: RegExp): number {
  return processTree(pid).reduce(
    (sum: number, member) => sum + Number(field.exec(readProc(`${member}/${file}`))?.[1] ?? 0),
    0,
  );
}

/** Resident MiB of a process and its descendants. */
export function memoryOf(pid: Pid): number {
  return sumOfField(pid, 'status', /VmRSS:\s*(\d+)/) / 1024;
}

/** MiB of a process and its descendants, with a page that several of them share counted once. */
export function sharedMemoryOf(pid: Pid): number {
  return sumOfField(pid, 'smaps_rollup', /^Pss:\s*(\d+)/m) / 1024;
}

/** Those among a process and its descendants whose command line matches. Its arguments are separated by NUL. */
export function findProcesses(pid: Pid, command: RegExp): Pid[] {
  return processTree(pid).filter((member) => command.test(readProc(`${member}/cmdline`)));
}

/** A process's user and system time, then those of its children that have ended. */
function timesOf(pid: Pid | 'self'): number[] {
  const fields = readProc(`${pid}/stat`).split(') ').at(-1)?.split(' ') ?? [];
  return fields.slice(11, 15).map((ticks) => Number(ticks) * msPerTick);
}

/** The processor time of a process and of all that it started, ended or not. */
export function cpuOf(pid: Pid): number {
  return processTree(pid)
    .flatMap(timesOf)
    .reduce((sum, ms) => sum + ms, 0);
}

function threadsOf(pid: Pid): string[] {
  try {
    return readdirSync(`/proc/${pid}/task`);
  } catch {
    return [];
  }
}

/** Empty for a process or thread that has just ended. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

/** The processor time of every process that this one started and that has ended. */
function cpuOfChildren(): number {
  const [, , user = 0, system = 0] = timesOf('self');
  return user + system;
}

/** Runs a program from its start to its end. */
export async function measure(project: TestRepository, args: string[], program = 'node') {
  const [start, cpuBefore] = [performance.now(), cpuOfChildren()];
  const child = spawn(program, args, {
    cwd: project.root,
    env: project.env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let peak = 0;
  const sampler = setInterval(() => {
    peak = Math.max(peak, memoryOf(child.pid));
  }, sampleEveryMs).unref();
  const [[code], errors] = await Promise.all([once(child, 'exit'), text(child.stderr)]);
  clearInterval(sampler);
  if (code !== 0) throw new Error(`${args.join(' ')} failed: ${errors}`);
  return { ms: performance.now() - start, cpuMs: cpuOfChildren() - cpuBefore, peak };
}
