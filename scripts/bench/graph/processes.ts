import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { TestRepository } from '../../../testing/sandbox';

const sampleEveryMs = 50;
const msPerTick = 10;

/** Resident MiB of a process and of all that it started. It reads `/proc`, so it is 0 except on Linux. */
export function memoryOf(pid: number | null | undefined): number {
  const kib = Number(/VmRSS:\s*(\d+)/.exec(readProc(`${pid}/status`))?.[1] ?? 0);
  return threadsOf(pid)
    .flatMap((thread) => readProc(`${pid}/task/${thread}/children`).match(/\d+/g) ?? [])
    .reduce((sum, child) => sum + memoryOf(Number(child)), kib / 1024);
}

function threadsOf(pid: number | null | undefined): string[] {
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
  const [user, system] = readProc('self/stat').split(') ').at(-1)?.split(' ').slice(13, 15) ?? [];
  return (Number(user) + Number(system)) * msPerTick;
}

/** Runs a Node program from its start to its end. */
export async function measure(project: TestRepository, args: string[]) {
  const [start, cpuBefore] = [performance.now(), cpuOfChildren()];
  const child = spawn('node', args, {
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
