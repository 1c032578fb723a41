// Runs every benchmark, or those named: `npm run bench -- plans-small`. To add one, list it below.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { Sandbox } from '../../testing/sandbox';
import type { Benchmark, Figure } from './benchmark';
import { graphBesidePeer } from './graph/compare';
import { graphAtScale } from './graph/scale';
import { plansOnLargeTree, plansOnSmallTree } from './plans';

const benchmarks: Record<string, Benchmark> = {
  graph: graphBesidePeer,
  'graph-scale': graphAtScale,
  'plans-large': plansOnLargeTree,
  'plans-small': plansOnSmallTree,
};

function report({ name, value, unit = 'ms', baseline, baselineValue, limit }: Figure): void {
  const amount = (number: number) => `${Number(number.toFixed(number < 100 ? 1 : 0))} ${unit}`;
  if (!baselineValue) {
    console.log(`${name}: ${amount(value)}${baselineValue === 0 ? `; ${baseline}: none` : ''}`);
    return;
  }
  const ratio = value / baselineValue;
  const isMissed = limit !== undefined && ratio > limit;
  const verdict = limit === undefined ? '' : `, limit ${limit}×: ${isMissed ? 'MISSED' : 'met'}`;
  console.log(
    `${name}: ${amount(value)}; ${baseline}: ${amount(baselineValue)}; ${ratio.toFixed(3)}×${verdict}`,
  );
  if (isMissed) process.exitCode = 1;
}

const path = { type: 'string' } as const;
const { positionals: chosen, values: options } = parseArgs({
  allowPositionals: true,
  options: { repo: path, peer: path, typescript: path, pyright: path, truth: path, mistakes: path },
});
const unknown = chosen.find((name) => !Object.hasOwn(benchmarks, name));
if (unknown) {
  console.error(`"${unknown}" is not one of: ${Object.keys(benchmarks).join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${process.platform}`);
for (const [name, benchmark] of Object.entries(benchmarks)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const sandbox = new Sandbox();
  for (const variable of Object.keys(process.env)) delete process.env[variable];
  Object.assign(process.env, sandbox.env);
  try {
    for await (const figure of benchmark(sandbox, options)) report(figure);
  } finally {
    sandbox.dispose();
  }
}
