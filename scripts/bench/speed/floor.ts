import { execFileSync } from 'node:child_process';
import type { TestRepository } from '../../../testing/sandbox';
import { median } from '../benchmark';

/** The time that a command takes in a shell, without what it costs this much larger process to start one. */
export function timeCommand({ root, env }: TestRepository, ...command: string[]): number {
  const script = 'TIMEFORMAT=%3R; { time "$@" >/dev/null 2>&1 </dev/null; } 2>&1; true';
  return Number(execFileSync('bash', ['-c', script, 'bash', ...command], { cwd: root, env })) * 1000;
}

/** Takes our time and the floor's in turns, after one round to warm both, and gives their medians. */
export async function besideFloor(
  rounds: number,
  ours: () => Promise<number>,
  floor: () => number | Promise<number>,
) {
  const [own, floors]: [number[], number[]] = [[], []];
  for (let round = 0; round <= rounds; round++) {
    floors.push(await floor());
    own.push(await ours());
  }
  return { value: median(own.slice(1)), baselineValue: median(floors.slice(1)) };
}
