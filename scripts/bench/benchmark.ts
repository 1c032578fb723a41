import type { Sandbox } from '../../testing/sandbox';

/** One of our measurements, beside the one that it is held to. */
export interface Figure {
  name: string;
  value: number;
  /** Milliseconds, unless given. */
  unit?: string;
  baseline?: string;
  baselineValue?: number;
  /** The largest allowed ratio of the two. Without one, the figure is only reported. */
  limit?: number;
}

export type Options = Partial<
  Record<'repo' | 'peer' | 'typescript' | 'pyright' | 'truth' | 'mistakes', string>
>;

export type Benchmark = (sandbox: Sandbox, options: Options) => AsyncIterable<Figure>;

interface Contender {
  run(): unknown;
  /** Not timed. */
  reset?(): unknown;
}

export function median(values: readonly number[]): number {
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
  return { value: median(times[0]), baselineValue: median(times[1]) };
}
