import { writeFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import type { Sandbox } from '../../../testing/sandbox';
import type { Figure, Options } from '../benchmark';
import { ours, peerAt } from './contenders';
import { truthOf } from './judges/table';
import { cloneOf, guessFunctions } from './project';
import { runTrial, type Trial } from './trial';
import { listMistakes, sampleOf } from './truth';

interface Row extends Pick<Figure, 'name' | 'unit' | 'limit'> {
  of(trial: Trial): number | undefined;
}

const rows: Row[] = [
  { name: 'Cold index', of: ({ cold }) => cold.ms, limit: 0.1 },
  { name: 'Cold index, processor time', of: ({ cold }) => cold.cpuMs },
  { name: 'Cold index, peak memory', of: ({ cold }) => cold.peak, unit: 'MiB', limit: 0.333 },
  { name: 'One file changed, index command', of: ({ changed }) => changed.ms, limit: 0.01 },
  {
    name: 'One file changed, until an answer shows it',
    // A server that does not notice the change has to wait for the index command.
    of: ({ freshMs, changed }) => freshMs ?? changed.ms,
    limit: 0.01,
  },
  { name: 'Server start to first answer', of: ({ firstAnswerMs }) => firstAnswerMs },
  { name: 'Warm callers query, median', of: ({ warmMs }) => warmMs, limit: 0.1 },
  { name: 'Warm callers query, 95th percentile', of: ({ slowMs }) => slowMs },
  { name: 'Queries refused, and so not timed', of: ({ refused }) => refused, unit: 'of 300' },
  ...[100, 200, 300].map((calls, index) => ({
    name: `Server memory after ${calls} calls`,
    of: ({ memory }: Trial) => memory[index],
    unit: 'MiB',
  })),
  { name: 'Calling files, right', of: ({ accuracy }) => accuracy?.right, unit: 'pairs' },
  { name: 'Calling files, missed', of: ({ accuracy }) => accuracy?.missed.length, unit: 'pairs' },
  { name: 'Calling files, false', of: ({ accuracy }) => accuracy?.wrong.length, unit: 'pairs' },
  { name: 'Precision', of: ({ accuracy }) => accuracy && accuracy.precision * 100, unit: '%' },
  { name: 'Recall', of: ({ accuracy }) => accuracy && accuracy.recall * 100, unit: '%' },
];

export function figuresOf(trial: Trial, baseline: string, other?: Trial): Figure[] {
  return rows.flatMap(({ of, ...row }) => {
    const value = of(trial);
    return value === undefined ? [] : [{ ...row, value, baseline, baselineValue: other && of(other) }];
  });
}

export async function* compareGraphWithPeer(sandbox: Sandbox, options: Options): AsyncGenerator<Figure> {
  const load = () => ({ name: 'Load on the machine', value: loadavg()[0] ?? 0, unit: 'processes' });
  const peer = options.peer ? peerAt(options.peer) : undefined;
  const project = cloneOf(sandbox, options.repo);
  const whole = await truthOf(project, options);
  const truth = whole && { ...whole, functions: sampleOf(whole.functions) };
  const functions = truth?.functions ?? guessFunctions(project);
  yield load();
  const trial = await runTrial(ours, project, functions, truth);
  yield load();
  if (options.mistakes)
    writeFileSync(
      options.mistakes,
      listMistakes((path) => project.read(path), trial.accuracy),
    );
  const peerTrial = peer && (await runTrial(peer, cloneOf(sandbox, options.repo, 'peer'), functions, truth));
  yield* figuresOf(trial, 'peer', peerTrial);
  if (peer) yield load();
}
