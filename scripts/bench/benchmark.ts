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
  /** Allowed on top of that, in the figure's unit. */
  slack?: number;
  /** The largest allowed value, for a figure that has no baseline. */
  most?: number;
}

export type Options = Partial<
  Record<'repo' | 'peer' | 'typescript' | 'pyright' | 'truth' | 'mistakes' | 'size' | 'lazygit', string>
>;

export type Benchmark = (sandbox: Sandbox, options: Options) => AsyncIterable<Figure>;

interface Contender {
  run(): unknown;
  /** Not timed. */
  reset?(): unknown;
}

export function percentile(values: readonly number[], percent: number): number {
  return (
    values.toSorted((one, other) => one - other)[Math.floor((values.length * percent) / 100)] ?? Number.NaN
  );
}

export function median(values: readonly number[]): number {
  return percentile(values, 50);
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
