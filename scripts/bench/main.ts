// Runs every benchmark, or those named: `npm run bench -- plans-small`. To add one, list it below.
import { cpus } from 'node:os';
import { Sandbox } from '../../testing/sandbox';
import type { Benchmark, Figure } from './benchmark';
import { plansOnLargeTree, plansOnSmallTree } from './plans';

const benchmarks: Record<string, Benchmark> = {
  'plans-large': plansOnLargeTree,
  'plans-small': plansOnSmallTree,
};

function report({ name, ms, baseline, baselineMs, limit }: Figure): void {
  const ratio = ms / baselineMs;
  const isMissed = limit !== undefined && ratio > limit;
  const verdict = limit === undefined ? '' : `, limit ${limit}×: ${isMissed ? 'MISSED' : 'met'}`;
  console.log(
    `${name}: ${ms.toFixed(0)} ms; ${baseline}: ${baselineMs.toFixed(0)} ms; ${ratio.toFixed(2)}×${verdict}`,
  );
  if (isMissed) process.exitCode = 1;
}

const chosen = process.argv.slice(2);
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
    for await (const figure of benchmark(sandbox)) report(figure);
  } finally {
    sandbox.dispose();
  }
}
