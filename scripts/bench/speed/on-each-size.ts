import { setTimeout as pause } from 'node:timers/promises';
import type { TestRepository } from '../../../testing/sandbox';
import type { Benchmark, Figure, Options } from '../benchmark';
import { cloneOf } from '../graph/project';
import { generateRepository, sizes } from './generate';

type Measure = (project: TestRepository, options: Options) => AsyncIterable<Figure>;

/** Git reads in full any file that is as new as the index, which would slow the baseline down. */
async function refreshIndex(project: TestRepository): Promise<TestRepository> {
  await pause(1100);
  project.git('status');
  return project;
}

/**
 * Measures a small and a large repository, and the growth between them: clones of `--repo` and `--large`, or else
 * generated ones. Given only `--repo`, it measures that alone.
 */
export function onEachSize(measure: Measure): Benchmark {
  return async function* (sandbox, options) {
    const { repo, large } = options;
    if (repo && !large) return yield* measure(await refreshIndex(cloneOf(sandbox, repo)), options);
    const given: Record<string, string | undefined> = { small: repo, large };
    const onSmall = new Map<string, Figure>();
    for (const size of Object.keys(sizes) as (keyof typeof sizes)[]) {
      if (options.size && options.size !== size) continue;
      const project = given[size]
        ? cloneOf(sandbox, given[size], size)
        : await generateRepository(sandbox, size);
      for await (const figure of measure(await refreshIndex(project), options)) {
        yield { ...figure, name: `${figure.name} (${size})` };
        const small = onSmall.get(figure.name);
        onSmall.set(figure.name, figure);
        if (!small?.baselineValue || !figure.baselineValue || !figure.limit) continue;
        yield {
          name: '  Growth from the small repository',
          value: figure.value / small.value,
          unit: 'times',
          baseline: 'the baseline',
          baselineValue: figure.baselineValue / small.baselineValue,
        };
      }
    }
  };
}
