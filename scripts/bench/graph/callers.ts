import { writeFileSync } from 'node:fs';
import type { Graph } from '../../../core/graph/graph';
import { fileTypeOf, isManifest } from '../../../core/graph/parse/file-type';
import { graphOf } from '../../../testing/graph';
import type { Sandbox } from '../../../testing/sandbox';
import type { Figure, Options } from '../benchmark';
import { truthOf } from './judges/table';
import { cloneOf, trackedFiles } from './project';
import { type Declaration, listMistakes, type SourceLine, score } from './truth';

const units = {
  files: ({ path }: SourceLine) => path,
  lines: ({ path, line }: SourceLine) => `${path}:${line}`,
};

function certainCalls(graph: Graph, { path, line, name }: Declaration) {
  return graph
    .symbolsIn(path)
    .filter((symbol) => symbol.line === line && symbol.name === name)
    .flatMap((symbol) => graph.usesOf(symbol))
    .filter(({ kind, confidence }) => kind === 'call' && confidence === 'certain');
}

/** Compares the graph's `certain` callers of every function with a judge's. With no judge, it measures nothing. */
export async function* judgeCallers(sandbox: Sandbox, options: Options): AsyncGenerator<Figure> {
  const project = cloneOf(sandbox, options.repo);
  const truth = await truthOf(project, options);
  if (!truth) return;
  const read = (path: string) => project.read(path);
  const paths = trackedFiles(project).filter((path) => fileTypeOf(path) || isManifest(path));
  const graph = await graphOf(Object.fromEntries(paths.map((path) => [path, read(path)])));
  let mistakes = '';
  for (const [unit, unitOf] of Object.entries(units)) {
    const accuracy = await score(truth, async (callee) => certainCalls(graph, callee), unitOf);
    yield { name: `Calling ${unit}, right`, value: accuracy.right, unit: 'pairs' };
    yield { name: `Calling ${unit}, false`, value: accuracy.wrong.length, unit: 'pairs' };
    yield { name: `Calling ${unit}, omitted`, value: accuracy.missed.length, unit: 'pairs' };
    yield { name: `Calling ${unit}, precision`, value: accuracy.precision * 100, unit: '%' };
    yield { name: `Calling ${unit}, recall`, value: accuracy.recall * 100, unit: '%' };
    mistakes = listMistakes(read, accuracy);
  }
  yield { name: 'Calls that the judge could not resolve', value: truth.unjudged?.length ?? 0, unit: 'calls' };
  // In a project that builds, each of these is a false claim that something does not exist.
  const unresolved = truth.files.flatMap((path) => graph.unresolvedIn(path));
  for (const reason of ['missing', 'undeclared']) {
    const uses = unresolved.filter((use) => use.reason === reason && !use.builtIn);
    yield { name: `Uses said to be ${reason}`, value: uses.length, unit: 'uses' };
    for (const { name, path, line } of uses)
      mistakes += `${reason} ${name} at ${path}:${line}: ${read(path).split('\n')[line - 1]?.trim()}\n`;
  }
  if (options.mistakes) writeFileSync(options.mistakes, mistakes);
}
