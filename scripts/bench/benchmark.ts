import type { Sandbox } from '../../testing/sandbox';

/** One of our timings beside the one that it is held to. */
export interface Figure {
  name: string;
  ms: number;
  baseline: string;
  baselineMs: number;
  /** The largest allowed ratio of the two. Without one, the figure is only reported. */
  limit?: number;
}

export type Benchmark = (sandbox: Sandbox) => AsyncIterable<Figure>;

interface Contender {
  run(): unknown;
  /** Not timed. */
  reset?(): unknown;
}

function median(values: readonly number[]): number {
  return values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** Times the two in turns, so that other load on the machine falls on both, and gives their medians. */
export async function race(rounds: number, ours: Contender, baseline: Contender) {
  const times: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    for (const [index, { run, reset }] of [ours, baseline].entries()) {
      const start = performance.now();
      await run();
      times[index]?.push(performance.now() - start);
      await reset?.();
    }
  }
  return { ms: median(times[0]), baselineMs: median(times[1]) };
}
