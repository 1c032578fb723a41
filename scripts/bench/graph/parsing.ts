import { hash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import type { Graph, UseSite } from '../../../core/graph/graph';
import { fileTypeOf, isManifest } from '../../../core/graph/parse/file-type';
import { graphOf } from '../../../testing/graph';
import type { Sandbox } from '../../../testing/sandbox';
import type { Figure, Options } from '../benchmark';
import { cloneOf, trackedFiles } from './project';

const sampleSize = 60;
const siteOf = ({ path, line, column }: UseSite) => `${path}:${line}:${column}`;

/** The same items on every run. */
const sampleOf = <Item>(items: readonly Item[], keyOf: (item: Item) => string) =>
  items
    .map((item) => ({ item, order: hash('sha256', keyOf(item)) }))
    .sort((one, other) => one.order.localeCompare(other.order))
    .slice(0, sampleSize)
    .map(({ item }) => item);

const functionsIn = (graph: Graph, path: string) =>
  graph.symbolsIn(path).filter(({ kind }) => kind === 'function' || kind === 'method');

/** Opens brackets in the middle of one function of each file, and counts the other functions that keep their ids. */
async function recoveryOf(graph: Graph, texts: Record<string, string>, paths: readonly string[]) {
  let [kept, all] = [0, 0];
  for (const path of sampleOf(paths, String)) {
    const functions = functionsIn(graph, path);
    const broken = functions.find(({ line, endLine }) => endLine - line > 3);
    if (!broken) continue;
    const lines = texts[path]?.split('\n') ?? [];
    const middle = (broken.line + broken.endLine) >> 1;
    lines[middle] = lines[middle]?.replace(/\w/, 'broken({ [$&') ?? '';
    const after = await graphOf({ [path]: lines.join('\n') });
    const others = functions.filter(
      ({ startLine }) => startLine < broken.startLine || startLine > broken.endLine,
    );
    kept += others.filter(({ id }) => after.symbol(id)).length;
    all += others.length;
  }
  return (kept / all) * 100;
}

/**
 * Measures, with no judge, how much of the files with the extension `--only` is read and resolved. `--mistakes` gets a
 * sample of the certain calls, to be labelled.
 */
export async function* parsingOfLanguages(sandbox: Sandbox, options: Options): AsyncGenerator<Figure> {
  if (!options.only) return;
  const project = cloneOf(sandbox, options.repo);
  const sources = trackedFiles(project).filter((path) => fileTypeOf(path) || isManifest(path));
  const texts = Object.fromEntries(sources.map((path) => [path, project.read(path)]));
  const graph = await graphOf(texts);
  const paths = sources.filter((path) => extname(path) === options.only);
  const files = paths.map((path) => graph.file(path));
  yield { name: 'Files', value: paths.length, unit: 'files' };
  yield { name: 'With parse errors', value: files.filter((file) => file?.hasErrors).length, unit: 'files' };
  yield { name: 'Not read', value: files.filter((file) => file?.skipped).length, unit: 'files' };
  yield {
    name: 'Functions kept beside a broken one',
    value: await recoveryOf(graph, texts, paths),
    unit: '%',
  };
  const calls = paths.flatMap((path) => graph.usesIn(path)).filter(({ kind }) => kind === 'call');
  const certain = calls.filter(({ confidence }) => confidence === 'certain');
  const open = paths
    .flatMap((path) => graph.unresolvedIn(path))
    .filter(
      ({ kind, name, reason }) =>
        kind === 'call' && reason !== 'undeclared' && graph.symbolsNamed(name).length > 0,
    );
  const share = new Set(certain.map(siteOf)).size / new Set([...calls, ...open].map(siteOf)).size;
  yield {
    name: 'Certain, of the calls that may be of the project’s own code',
    value: share * 100,
    unit: '%',
  };
  const lineAt = ({ path, line }: { path: string; line: number }) =>
    texts[path]?.split('\n')[line - 1]?.trim();
  const sample = sampleOf(certain, siteOf).map(
    (use) => `${siteOf(use)} ${lineAt(use)}\n  ${use.to.id} ${lineAt(use.to)}\n`,
  );
  if (options.mistakes) writeFileSync(options.mistakes, sample.join(''));
}
