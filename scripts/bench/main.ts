// Runs every benchmark, or those named: `npm run bench -- plans-small`. To add one, list it below.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { Sandbox } from '../../testing/sandbox';
import { matchingAnchors } from './anchors';
import { type Benchmark, type Figure, optionNames } from './benchmark';
import { certainResolutions } from './conflicts';
import { runningCommands } from './features/command-line';
import { callingTools } from './features/mcp';
import { sdkOverhead } from './features/sdk';
import { usingWindow } from './features/window';
import { newcomerQuestions, publicQueries } from './find/quality';
import { warmQuestions } from './find/speed';
import { startsOfPlans } from './git-starts';
import { answersOfGraph } from './graph/answers';
import { judgeCallers } from './graph/callers';
import { compareGraphWithPeer } from './graph/compare';
import { foldingRefactorings } from './graph/folds';
import { historyAgainstGit } from './graph/history';
import { parsingOfLanguages } from './graph/parsing';
import { indexingBesidePeers } from './graph/peers';
import { radarAgainstLaterChanges } from './graph/radar';
import { foldingFormatting, followingRefactorings } from './graph/refactorings';
import { falseRisks, plantedFaults } from './graph/risks';
import { graphAtScale } from './graph/scale';
import { testedAgainstCoverage } from './graph/tested';
import { growing } from './growth';
import { journalGrowth } from './journal';
import { plansOnLargeTree, plansOnSmallTree } from './plans';
import { recording, recordingAtLimits, spaceOfRecords } from './record';
import { absorbAgainstPeer, rewordingFarBack, suggestedSplits } from './rewrite';
import { commentsAgainstGit, sinceAgainstGit } from './since';
import { manyBranches } from './speed/branches';
import { browsing, saving } from './speed/browsing';
import { whileIndexing } from './speed/indexing';
import { launching } from './speed/launch';
import { onEachSize } from './speed/on-each-size';
import { findingAnything } from './speed/palette';
import { openingPullRequest } from './speed/pull-request';
import { reviewing } from './speed/reviewing';
import { tokensOfJobs } from './tokens';
import { collidingWorktrees } from './worktrees';

const benchmarks: Record<string, Benchmark> = {
  launch: onEachSize(launching),
  tools: callingTools,
  commands: onEachSize(runningCommands),
  sdk: sdkOverhead,
  window: onEachSize(usingWindow),
  indexing: onEachSize(whileIndexing),
  saving: onEachSize(saving),
  browsing: onEachSize(browsing),
  branches: manyBranches,
  reviewing,
  'pull-request': openingPullRequest,
  'find-code': publicQueries,
  'find-questions': newcomerQuestions,
  'find-speed': onEachSize(warmQuestions),
  palette: findingAnything,
  graph: compareGraphWithPeer,
  callers: judgeCallers,
  parsing: parsingOfLanguages,
  'graph-scale': graphAtScale,
  'graph-answers': answersOfGraph,
  'graph-peers': indexingBesidePeers,
  radar: radarAgainstLaterChanges,
  refactorings: followingRefactorings,
  tested: testedAgainstCoverage,
  formatting: foldingFormatting,
  folds: foldingRefactorings,
  'false-risks': falseRisks,
  'planted-faults': plantedFaults,
  history: historyAgainstGit,
  since: sinceAgainstGit,
  comments: commentsAgainstGit,
  conflicts: certainResolutions,
  worktrees: collidingWorktrees,
  reword: rewordingFarBack,
  absorb: absorbAgainstPeer,
  split: suggestedSplits,
  anchors: matchingAnchors,
  tokens: tokensOfJobs,
  'plans-large': plansOnLargeTree,
  journal: journalGrowth,
  record: onEachSize(recording),
  'record-space': onEachSize(spaceOfRecords),
  'record-limits': recordingAtLimits,
  growth: growing,
  'git-starts': startsOfPlans,
  'plans-small': plansOnSmallTree,
};

function verdict(target: string, isMet: boolean): string {
  if (!isMet) process.exitCode = 1;
  return `, limit ${target}: ${isMet ? 'met' : 'MISSED'}`;
}

function report({
  name,
  value,
  unit = 'ms',
  baseline,
  baselineValue,
  limit,
  slack = 0,
  max,
  min,
}: Figure): void {
  const amount = (number: number) => `${Number(number.toFixed(number < 100 ? 1 : 0))} ${unit}`;
  let line = `${name}: ${amount(value)}`;
  if (baselineValue === 0) line += `; ${baseline}: none`;
  if (baselineValue)
    line += `; ${baseline}: ${amount(baselineValue)}; ${(value / baselineValue).toFixed(3)}×`;
  if (baselineValue && limit !== undefined)
    line += verdict(`${limit}×${slack ? ` + ${amount(slack)}` : ''}`, value <= baselineValue * limit + slack);
  if (max !== undefined) line += verdict(amount(max), value <= max);
  if (min !== undefined) line += verdict(amount(min), value >= min);
  console.log(line);
}

const { positionals: chosen, values: options } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries(optionNames.map((name) => [name, { type: 'string' } as const])),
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
