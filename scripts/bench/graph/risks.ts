import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { queryContext } from '../../../core/graph/index/graph-cache';
import { roleOf } from '../../../core/graph/queries/roles';
import { reviewChanges } from '../../../core/graph/review/review';
import { Side } from '../../../core/graph/review/side';
import { readOutline } from '../../../core/graph/syntax/outline';
import type { Risk } from '../../../core/schemas/graph';
import { english } from '../../../core/schemas/message';
import { openRepository } from '../../../core/settings/trust';
import type { Sandbox, TestRepository } from '../../../testing/sandbox';
import type { Figure, Options } from '../benchmark';
import { applyEdits, plantings } from './plant-faults';
import { cloneOf } from './project';

const describeRisk = ({ severity, message, sites }: Risk) =>
  `${severity} ${english(message)} ${sites.slice(0, 2).map(({ path, line }) => `${path}:${line}`)}`;

/** Reviews the latest `--count` commits of the main line that change code. They built, so a high risk is false. */
export async function* falseRisks(
  sandbox: Sandbox,
  { repo, count = '60', mistakes }: Options,
): AsyncGenerator<Figure> {
  if (!repo) return;
  const project = cloneOf(sandbox, repo);
  const context = queryContext(await openRepository(project.root));
  const code = ['ts', 'tsx', 'js', 'py', 'go', 'java', 'rs', 'kt'].map((extension) => `*.${extension}`);
  const commits = project
    .git('log', '--first-parent', `--max-count=${count}`, '--format=%H', '--', ...code)
    .split('\n');
  const flagged = { high: 0, medium: 0 };
  const lines: string[] = [];
  for (const to of commits) {
    const { risks } = await reviewChanges(context, {
      comparison: { kind: 'commits', from: project.git('rev-parse', `${to}^`), to },
      limit: 20,
    });
    for (const level of ['high', 'medium'] as const)
      flagged[level] += Number(risks.some(({ severity }) => severity === level));
    lines.push(
      ...risks
        .filter(({ severity }) => severity !== 'low')
        .map((risk) => `${to.slice(0, 9)} ${describeRisk(risk)}\n`),
    );
  }
  if (mistakes) writeFileSync(mistakes, lines.join(''));
  for (const [level, value] of Object.entries(flagged))
    yield { name: `Commits with a ${level} risk`, value, unit: `of ${commits.length}` };
}

/** Runs a compiler, and gives its lines that name a file, without their positions. */
function errorsOf(project: TestRepository, command: string): Set<string> {
  const { stdout, stderr } = spawnSync(command, {
    cwd: project.root,
    shell: true,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  const lines = `${stdout}\n${stderr}`
    .split('\n')
    .filter((line) => /\.\w+[:(]\d+/.test(line) && !/\bwarning\b/.test(line));
  return new Set(lines.map((line) => line.replace(/[:(]\d+(?:[:,]\d+)?\)?/, '').trim()));
}

/**
 * Plants `--count` faults of each kind, one at a time. An edit is a fault if the compiler in `--check` then prints a new
 * error. It is flagged if the review has a high or medium risk at a file in which the compiler has one.
 */
export async function* plantedFaults(
  sandbox: Sandbox,
  { repo, check, only = '', count = '4', mistakes }: Options,
): AsyncGenerator<Figure> {
  if (!repo || !check) return;
  const project = cloneOf(sandbox, repo);
  const context = queryContext(await openRepository(project.root));
  const side = await Side.open(context, { commit: project.git('rev-parse', 'HEAD') });
  const { graph } = side;
  const paths = graph
    .paths()
    .filter(
      (path) => path.startsWith(only) && roleOf(graph, path) === 'product' && !graph.file(path)?.hasErrors,
    );
  await side.load(paths);
  const symbols = paths
    .flatMap((path) => graph.symbolsIn(path))
    .filter(({ test }) => !test)
    .map((symbol) => ({ symbol, order: hash('sha1', symbol.id) }))
    .sort((one, other) => one.order.localeCompare(other.order));
  const baseline = errorsOf(project, check);
  const total = { planted: 0, flagged: 0 };
  const lines: string[] = [];
  for (const [round, [kind, plant]] of Object.entries(plantings).entries()) {
    const own = { tried: 0, planted: 0, flagged: 0 };
    const start = Math.floor((symbols.length * round) / Object.keys(plantings).length);
    for (const { symbol } of [...symbols.slice(start), ...symbols.slice(0, start)]) {
      if (own.planted === Number(count) || own.tried === 3 * Number(count)) break;
      const source = side.sourceOf(symbol.path);
      const outline =
        source &&
        (await readOutline(
          source,
          (from, to) => from < source.spanOf(symbol).end && to > source.spanOf(symbol).start,
        ));
      const edits =
        outline &&
        plant({ symbol, source, root: outline.root, language: graph.file(symbol.path)?.language ?? '' });
      if (!source || !edits) continue;
      own.tried++;
      project.write({ [symbol.path]: applyEdits(source.text, edits) });
      const errors = [...errorsOf(project, check).difference(baseline)];
      if (errors.length > 0) {
        const { risks } = await reviewChanges(context, { comparison: { kind: 'unstaged' }, limit: 20 });
        const isFlagged = risks.some(
          ({ severity, sites }) =>
            severity !== 'low' && sites.some(({ path }) => errors.some((error) => error.includes(path))),
        );
        own.planted++;
        own.flagged += Number(isFlagged);
        if (!isFlagged) lines.push(`${kind}: ${symbol.id}: ${errors[0]}; ${risks.map(describeRisk)}\n`);
      }
      project.write({ [symbol.path]: source.text });
    }
    total.planted += own.planted;
    total.flagged += own.flagged;
    if (own.planted > 0) yield { name: `Flagged, ${kind}`, value: own.flagged, unit: `of ${own.planted}` };
  }
  if (mistakes) writeFileSync(mistakes, lines.join(''));
  yield { name: 'Flagged, in all', value: total.flagged, unit: `of ${total.planted}` };
}
